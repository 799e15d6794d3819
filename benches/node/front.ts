// The same two calls as oncepress's webhook, in Node.js with grammY and the AWS SDK.
import { ConditionalCheckFailedException, DynamoDB } from '@aws-sdk/client-dynamodb'
import { Lambda } from '@aws-sdk/client-lambda'
import { Bot, type Context } from 'grammy'
import type { Update } from 'grammy/types'
import { once } from 'node:events'
import http from 'node:http'
import { text } from 'node:stream/consumers'

const table = new DynamoDB()
const functions = new Lambda()

async function claimAndHandOver(context: Context): Promise<void> {
  const key = { pk: { S: `node#${context.chatId}` }, sk: { S: `${context.update.update_id}` } }
  try {
    await table.putItem({ TableName: process.env.TABLE_NAME, Item: key, ConditionExpression: 'attribute_not_exists(sk)' })
    await functions.invoke({ FunctionName: 'oncepress', InvocationType: 'Event', Payload: JSON.stringify(key) })
  } catch (error: unknown) {
    if (!(error instanceof ConditionalCheckFailedException)) throw error
  }
}

// Plain `http`, since loading `fetch` would add to the start-up that is being measured.
async function runtimeApi(route: string, result?: object): Promise<http.IncomingMessage> {
  const address = `http://${process.env.AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation/${route}`
  const call = http.request(address, { method: result ? 'POST' : 'GET' }).end(result && JSON.stringify(result))
  return (await once(call, 'response'))[0]
}

async function serve(): Promise<never> {
  const bot = new Bot(`${process.env.TELEGRAM_BOT_TOKEN}`, { botInfo: { username: 'baseline' } as Bot['botInfo'] })
  bot.on('message', claimAndHandOver)
  while (true) {
    const invocation = await runtimeApi('next')
    const event: { body: string } = JSON.parse(await text(invocation))
    await bot.handleUpdate(JSON.parse(event.body) as Update)
    await text(await runtimeApi(`${invocation.headers['lambda-runtime-aws-request-id']}/response`, { statusCode: 200 }))
  }
}

void serve()
