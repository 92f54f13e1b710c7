import type { ModuleForm } from '../../kernel/value-types';
import { damaged } from '../../rdb/codes';
import { readList, type ModuleInput, type ModuleOutput } from '../../rdb/modules';
import { Chunk, SAMPLE_BYTES } from './chunk';
import { bitsOf, decode, Encoder, valueOf } from './gorilla';
import { readRule, readTime, writeRule } from './rdb-rules';
import { POLICIES, TimeSeries } from './series';
import { isChunkSize } from './settings';
import { narrowed, type Sample } from './time';

const [UNCOMPRESSED, COMPRESSED] = [1, 2];

const malformed = (): Error => damaged('a time series is malformed');

function readCompressed(input: ModuleInput): [size: number, samples: Iterable<Sample>] {
  const [, count] = [input.unsigned(), input.unsigned(), input.unsigned()];
  const [value, time] = [valueOf(BigInt(readTime(input))), readTime(input)];
  // The state of the encoder, which follows from the samples.
  for (let skipped = 0; skipped < 5; skipped++) input.unsigned();
  const data = input.blob();
  return [data.length, decode(data, [time, value], count)];
}

function readUncompressed(input: ModuleInput): [size: number, samples: Iterable<Sample>] {
  const [, count] = [input.unsigned(), input.unsigned(), input.unsigned()];
  const data = input.blob();
  if (SAMPLE_BYTES * count > data.length) throw malformed();
  const sampleAt = (at: number): Sample => [narrowed(data.readBigUInt64LE(at)), data.readDoubleLE(at + 8)];
  return [data.length, Array.from({ length: count }, (_, i) => sampleAt(SAMPLE_BYTES * i))];
}

function readChunks(input: ModuleInput, isCompressed: boolean): Chunk[] {
  let newest: Sample | undefined;
  const chunks = readList(input, () => {
    const [size, samples] = isCompressed ? readCompressed(input) : readUncompressed(input);
    const chunk = new Chunk(size, isCompressed);
    for (const sample of samples) {
      if (newest && sample[0] <= newest[0]) throw malformed();
      chunk.times.push(sample[0]);
      chunk.values.push(sample[1]);
      newest = sample;
    }
    chunk.refit();
    return chunk;
  });
  if (chunks.length === 0) throw malformed();
  return newest ? chunks.filter(({ times }) => times.length > 0) : chunks.slice(-1);
}

function read(input: ModuleInput): TimeSeries {
  const [name, retention, chunkSize] = [input.string(), readTime(input), input.unsigned()];
  const isCompressed = (input.unsigned() & UNCOMPRESSED) === 0;
  const newest = [readTime(input), input.double()] as const;
  const [, policy] = [input.unsigned(), input.unsigned()];
  const source = input.unsigned() ? input.string() : undefined;
  const [ignoredTime, ignoredValue] = [readTime(input), input.double()];
  const labels = readList(input, () => [input.string(), input.string()] as const);
  const rules = readList(input, () => readRule(input));
  if (!isChunkSize(chunkSize)) throw malformed();
  const options = {
    retention,
    chunkSize,
    isCompressed,
    policy: POLICIES[policy - 1],
    ignoredTime,
    ignoredValue,
    labels,
  };
  const chunks = readChunks(input, isCompressed);
  return Object.assign(new TimeSeries(options), {
    name,
    source,
    rules,
    chunks,
    newest: chunks[0].times.length > 0 ? newest : undefined,
  });
}

function writeChunk(output: ModuleOutput, { size, times, values, isCompressed, lastTime = 0 }: Chunk): void {
  const data = Buffer.alloc(size);
  const encoder = new Encoder(data);
  times.forEach((time, i) => {
    if (isCompressed) encoder.append(time, values[i]);
    else data.writeDoubleLE(values[i], data.writeBigUInt64LE(BigInt(time), SAMPLE_BYTES * i));
  });
  const [firstBits, lastBits] = [values[0], values.at(-1)].map((value = 0) => narrowed(bitsOf(value)));
  const { bitCount, step, leading, trailing } = encoder;
  const header = isCompressed
    ? [size, times.length, bitCount, firstBits, times[0] ?? 0, lastTime, step, lastBits, leading, trailing]
    : [times[0] ?? 0, times.length, size];
  for (const number of header) output.unsigned(number);
  output.blob(data);
}

function write(output: ModuleOutput, series: TimeSeries): void {
  const { options, chunks } = series;
  // A series that is dumped alone leaves its links behind.
  const { source, rules } = output.isPayload ? { source: undefined, rules: [] } : series;
  const [newestTime, newestValue] = series.newest ?? [0, 0];
  output.string(series.name);
  const encoding = options.isCompressed ? COMPRESSED : UNCOMPRESSED;
  for (const number of [options.retention, options.chunkSize, encoding, newestTime]) output.unsigned(number);
  output.double(newestValue);
  output.unsigned(chunks.reduce((total, { times }) => total + times.length, 0));
  output.unsigned(options.policy ? POLICIES.indexOf(options.policy) + 1 : 0);
  output.unsigned(Number(source !== undefined));
  if (source !== undefined) output.string(source);
  output.unsigned(options.ignoredTime);
  output.double(options.ignoredValue);
  output.unsigned(options.labels.length);
  for (const text of options.labels.flat()) output.string(text);
  output.unsigned(rules.length);
  for (const rule of rules) writeRule(output, rule);
  output.unsigned(chunks.length);
  for (const chunk of chunks) writeChunk(output, chunk);
}

export const rdb: ModuleForm<TimeSeries> = { name: 'TSDB-TYPE', version: 8, read, write };
