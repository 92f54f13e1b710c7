// Prints the spans of a small program. Its arguments: a URL, and what goes before each client's name in `require`.
const { trace } = require('@opentelemetry/api');
const { registerInstrumentations } = require('@opentelemetry/instrumentation');
const { IORedisInstrumentation } = require('@opentelemetry/instrumentation-ioredis');
const { RedisInstrumentation } = require('@opentelemetry/instrumentation-redis');
const { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-node');

const [url, prefix = ''] = process.argv.slice(2);
const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
registerInstrumentations({ instrumentations: [new IORedisInstrumentation(), new RedisInstrumentation()] });

async function use(client) {
  await client.connect();
  await client.set('key', 'text');
  await client.incr('key').catch(() => {});
  await client.multi().get('key').del('key').exec();
  await client.quit();
}

const programs = {
  ioredis: () => use(new (require(`${prefix}ioredis`))(url, { lazyConnect: true })),
  redis: () => use(require(`${prefix}redis`).createClient({ url })),
};

async function main() {
  for (const [name, program] of Object.entries(programs)) {
    await trace.getTracer('app').startActiveSpan(name, (span) => program().finally(() => span.end()));
  }
  const spans = exporter.getFinishedSpans();
  const nameOf = (id) => spans.find((span) => span.spanContext().spanId === id)?.name;
  const plain = spans.map(({ name, kind, status, attributes, parentSpanContext }) => {
    return { name, parent: nameOf(parentSpanContext?.spanId), kind, status, attributes };
  });
  console.log(JSON.stringify(plain));
}

void main();
