name: Deploy

# docs/operations.md lists the variables and secrets of the `production` environment.
on:
  workflow_dispatch:

permissions:
  contents: read

concurrency: deploy

jobs:
  deploy:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    environment: production
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 && rustup default 1.95.0
      - run: python3 -m venv ~/sam && ~/sam/bin/pip install cargo-lambda==1.9.2 aws-sam-cli==1.170.0
      - run: echo ~/sam/bin >> "$GITHUB_PATH"
      # Built before there are credentials, so that no dependency's build script can use them.
      - run: sam build
      - uses: aws-actions/configure-aws-credentials@61815dcd50bd041e203e49132bacad1fd04d2708 # v5.1.1
        with:
          role-to-assume: ${{ vars.DEPLOY_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Deploy
        env:
          BUCKET: ${{ vars.ARTIFACT_BUCKET }}
          BOUNDARY: ${{ vars.PERMISSIONS_BOUNDARY }}
          PARAMETERS: ${{ vars.PARAMETERS }}
          TELEGRAM_TOKEN: ${{ secrets.TELEGRAM_BOT_TOKEN }}
          BLOG_TOKEN: ${{ secrets.BLOG_GITHUB_TOKEN }}
          MODEL_KEY: ${{ secrets.MODEL_API_KEY }}
        run: >-
          sam deploy --on-failure DELETE --stack-name oncepress --s3-bucket "$BUCKET" --capabilities CAPABILITY_IAM
          --no-confirm-changeset --no-fail-on-empty-changeset
          --parameter-overrides "$PARAMETERS PermissionsBoundary=$BOUNDARY TelegramBotToken=$TELEGRAM_TOKEN GitHubToken=$BLOG_TOKEN ModelApiKey=${MODEL_KEY:-none}"
