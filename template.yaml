AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: oncepress, a Telegram bot that publishes a chat as a multilingual blog post

Parameters:
  TelegramBotToken:
    Type: String
    NoEcho: true
    Description: From @BotFather
  TelegramOwnerIds:
    Type: String
    Default: ""
    Description: Numeric user ids, comma-separated. Without any, the bot only answers /start with the sender's id
  GitHubToken:
    Type: String
    NoEcho: true
    Description: A fine-grained token with Contents (read and write), Actions (read) and Commit statuses (read)
  BlogRepo:
    Type: String
    AllowedPattern: ^[\w-]+/[\w.-]+$
    ConstraintDescription: must be owner/name
    Description: owner/name
  ModelApiKey:
    Type: String
    NoEcho: true
    Default: none
    Description: A Gemini key, the key for ModelApiUrl, or the word none
  BlogLanguages:
    Type: String
    Default: ""
    Description: Such as ko,en,ja, where articles are written in the first. Empty uses the site's own languages
  BlogTimezone:
    Type: String
    Default: UTC
    Description: An IANA zone such as Asia/Seoul
  BlogUrl:
    Type: String
    Default: ""
    Description: The site's address, for links in the chat
  BlogBranch:
    Type: String
    Default: ""
    Description: Blank for the default branch
  ModelApiUrl:
    Type: String
    Default: ""
    Description: Any OpenAI-compatible server; blank for Gemini
  ModelWriter:
    Type: String
    Default: ""
  ModelTranslator:
    Type: String
    Default: ""
  ModelChat:
    Type: String
    Default: ""
  ModelVoice:
    Type: String
    Default: ""
  ModelExtraBody:
    Type: String
    Default: ""
    Description: A JSON object to add to each request
  ModelExtraHeaders:
    Type: String
    NoEcho: true
    Default: "{}"
    Description: A JSON object of headers, or {} for none
  ModelTranslatorCalls:
    Type: String
    Default: ""
    Description: Translator calls to plan in a minute; blank for 14
  ModelMonthlyTokens:
    Type: String
    Default: ""
    Description: Blank for no budget
  ModelPrices:
    Type: String
    Default: ""
    Description: For /usage, such as gemini-3.8-flash=1.5/7.5
  AlarmEmail:
    Type: String
    Default: ""
    Description: Gets a mail when a job fails; blank for no alarm
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: sam build must be given the same value
  PermissionsBoundary:
    Type: String
    Default: ""
    Description: A policy's ARN that caps every role here; the deploy role in infra/ requires its own
  TelegramApiUrl:
    Type: String
    Default: https://api.telegram.org
  GitHubApiUrl:
    Type: String
    Default: https://api.github.com

Conditions:
  HasAlarm: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    CodeUri: .
    Architectures: [!Ref Architecture]
    Environment:
      Variables:
        TELEGRAM_BOT_TOKEN: !Ref TelegramBotToken
        TELEGRAM_OWNER_IDS: !Ref TelegramOwnerIds
        TELEGRAM_API_URL: !Ref TelegramApiUrl
        GITHUB_TOKEN: !Ref GitHubToken
        GITHUB_API_URL: !Ref GitHubApiUrl
        BLOG_REPO: !Ref BlogRepo
        BLOG_BRANCH: !Ref BlogBranch
        BLOG_LANGUAGES: !Ref BlogLanguages
        BLOG_TIMEZONE: !Ref BlogTimezone
        BLOG_URL: !Ref BlogUrl
        MODEL_API_URL: !Ref ModelApiUrl
        MODEL_API_KEY: !Ref ModelApiKey
        MODEL_WRITER: !Ref ModelWriter
        MODEL_TRANSLATOR: !Ref ModelTranslator
        MODEL_CHAT: !Ref ModelChat
        MODEL_VOICE: !Ref ModelVoice
        MODEL_EXTRA_BODY: !Ref ModelExtraBody
        MODEL_EXTRA_HEADERS: !Ref ModelExtraHeaders
        MODEL_TRANSLATOR_CALLS: !Ref ModelTranslatorCalls
        MODEL_MONTHLY_TOKENS: !Ref ModelMonthlyTokens
        MODEL_PRICES: !Ref ModelPrices

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
        - { AttributeName: due_queue, AttributeType: S }
        - { AttributeName: due_at, AttributeType: "N" }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - { AttributeName: due_queue, KeyType: HASH }
            - { AttributeName: due_at, KeyType: RANGE }
          Projection: { ProjectionType: KEYS_ONLY }
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  BotRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Principal: { Service: lambda.amazonaws.com }, Action: "sts:AssumeRole" }
      Policies:
        - PolicyName: bot
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              # A transaction is authorised by the actions inside it.
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:DeleteItem
                  - dynamodb:ConditionCheckItem
                  - dynamodb:Query
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:Query]
                Resource: !Sub ${Table.Arn}/index/due
              # By name, since a reference to the function would be circular.
              - Effect: Allow
                Action: [lambda:InvokeFunction]
                Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  # No concurrency is reserved: a new account has only ten, and may reserve none of them.
  Bot:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: oncepress-lambda }
    Properties:
      FunctionName: !Ref AWS::StackName
      Role: !GetAtt BotRole.Arn
      MemorySize: 512
      Timeout: 900
      LoggingConfig: { LogGroup: !Ref Logs }
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
      FunctionUrlConfig:
        AuthType: NONE
      # An event holds no work of its own, and the next tick replaces an old one.
      EventInvokeConfig:
        MaximumEventAgeInSeconds: 300
        MaximumRetryAttempts: 1
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-tick
            PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
            ScheduleExpression: rate(1 minute)
            Input: '{"task":"tick"}'
            RetryPolicy: { MaximumRetryAttempts: 0 }

  SetupRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Principal: { Service: lambda.amazonaws.com }, Action: "sts:AssumeRole" }
      Policies:
        - PolicyName: setup
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  # The same binary as a function of its own, so that it still answers CloudFormation while the bot is paused.
  Setup:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: oncepress-lambda }
    Properties:
      Role: !GetAtt SetupRole.Arn
      MemorySize: 512
      Timeout: 58
      LoggingConfig: { LogGroup: !Ref Logs }
      Environment:
        Variables:
          ONCEPRESS_ROLE: setup

  Webhook:
    Type: Custom::TelegramWebhook
    Properties:
      ServiceToken: !GetAtt Setup.Arn
      ServiceTimeout: 90
      Url: !GetAtt BotUrl.FunctionUrl
      TelegramBotToken: !Ref TelegramBotToken
      TelegramApiUrl: !Ref TelegramApiUrl
      # Not read. A change to any of these runs the checks and the registration again.
      Release: 0.1.0
      Settings: !Sub >-
        ${TelegramOwnerIds} ${GitHubToken} ${GitHubApiUrl} ${BlogRepo} ${BlogBranch} ${BlogLanguages} ${BlogTimezone}
        ${BlogUrl} ${ModelApiUrl} ${ModelApiKey} ${ModelWriter} ${ModelTranslatorCalls} ${ModelMonthlyTokens} ${ModelPrices}
        ${ModelTranslator} ${ModelChat} ${ModelVoice} ${ModelExtraBody} ${ModelExtraHeaders}

  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: HasAlarm
    Properties:
      Subscription:
        - { Protocol: email, Endpoint: !Ref AlarmEmail }

  FailedJobs:
    Type: AWS::Logs::MetricFilter
    Condition: HasAlarm
    Properties:
      LogGroupName: !Ref Logs
      FilterPattern: '{ $.level = "ERROR" }'
      MetricTransformations:
        - { MetricNamespace: !Sub "oncepress/${AWS::StackName}", MetricName: FailedJobs, MetricValue: "1" }

  FailedJobsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarm
    Properties:
      AlarmDescription: An oncepress job failed. Send /jobs to the bot.
      Namespace: !Sub oncepress/${AWS::StackName}
      MetricName: FailedJobs
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  WebhookUrl:
    Value: !GetAtt BotUrl.FunctionUrl
  TableName:
    Value: !Ref Table
  LogGroup:
    Value: !Ref Logs
