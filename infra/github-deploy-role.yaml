AWSTemplateFormatVersion: "2010-09-09"
Description: The role that GitHub Actions assumes, through OIDC, to deploy oncepress. Created once, by hand.

Parameters:
  Repository:
    Type: String
    AllowedPattern: ^[\w-]+/[\w.-]+$
    Description: The owner/name of your copy of oncepress (not the blog)
  BotStack:
    Type: String
    Default: oncepress
    MaxLength: 24
    Description: The name of the stack that the role may deploy
  CreateProvider:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: false if the account already trusts token.actions.githubusercontent.com

Conditions:
  NeedsProvider: !Equals [!Ref CreateProvider, "true"]

Resources:
  Provider:
    Type: AWS::IAM::OIDCProvider
    Condition: NeedsProvider
    Properties:
      Url: https://token.actions.githubusercontent.com
      ClientIdList: [sts.amazonaws.com]

  Artifacts:
    Type: AWS::S3::Bucket
    Properties:
      PublicAccessBlockConfiguration:
        { BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true }

  # The deploy writes the functions' roles, so this caps what any of them can ever be given.
  Boundary:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["dynamodb:*Item", dynamodb:Query, lambda:InvokeFunction, logs:CreateLogStream, logs:PutLogEvents]
            Resource:
              - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${BotStack}-*
              - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${BotStack}
              - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${BotStack}-*

  DeployRole:
    Type: AWS::IAM::Role
    Properties:
      # Outside the path and names that its own policy may change.
      Path: /github/
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRoleWithWebIdentity
            Principal:
              Federated: !If
                - NeedsProvider
                - !Ref Provider
                - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:oidc-provider/token.actions.githubusercontent.com
            Condition:
              StringEquals:
                token.actions.githubusercontent.com:aud: sts.amazonaws.com
              # A repository made since July 2026 sends its owner's id and its own after each name.
              StringLike:
                token.actions.githubusercontent.com:sub:
                  - !Sub repo:${Repository}:environment:production
                  - !Sub
                    - repo:${Owner}@*/${Name}@*:environment:production
                    - Owner: !Select [0, !Split [/, !Ref Repository]]
                      Name: !Select [1, !Split [/, !Ref Repository]]
      Policies:
        - PolicyName: deploy
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["cloudformation:*"]
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${BotStack}/*
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:aws:transform/Serverless-2016-10-31
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:ListBucket]
                Resource: [!GetAtt Artifacts.Arn, !Sub "${Artifacts.Arn}/*"]
              - Effect: Allow
                Action: ["lambda:*", "logs:*", "scheduler:*", "sns:*", "cloudwatch:*"]
                Resource:
                  - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${BotStack}*
                  - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${BotStack}-*
                  - !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/default/${BotStack}-*
                  - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${BotStack}-*
                  - !Sub arn:${AWS::Partition}:cloudwatch:${AWS::Region}:${AWS::AccountId}:alarm:${BotStack}-*
              - Effect: Allow
                Action:
                  - dynamodb:CreateTable
                  - dynamodb:DeleteTable
                  - dynamodb:Describe*
                  - dynamodb:GetResourcePolicy
                  - dynamodb:ListTagsOfResource
                  - dynamodb:TagResource
                  - dynamodb:UpdateContinuousBackups
                  - dynamodb:UpdateTable
                  - dynamodb:UpdateTimeToLive
                Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${BotStack}-*
              - Effect: Allow
                Action: [logs:DescribeLogGroups]
                Resource: "*"
              - Effect: Allow
                Action: [iam:CreateRole, iam:PutRolePolicy, iam:PutRolePermissionsBoundary]
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${BotStack}-*
                Condition:
                  StringEquals: { iam:PermissionsBoundary: !Ref Boundary }
              - Effect: Allow
                Action:
                  - iam:DeleteRole
                  - iam:DeleteRolePolicy
                  - iam:GetRole
                  - iam:GetRolePolicy
                  - iam:ListAttachedRolePolicies
                  - iam:ListRolePolicies
                  - iam:PassRole
                  - iam:TagRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${BotStack}-*

Outputs:
  DeployRole:
    Value: !GetAtt DeployRole.Arn
  ArtifactBucket:
    Value: !Ref Artifacts
  PermissionsBoundary:
    Value: !Ref Boundary
