// A language model small enough to write out here, so that a real model server needs no download.
// The file is GGUF, version 3: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

const WIDTH = 64;
const ALIGNMENT = 32;
const WORDS = Array.from({ length: 40 }, (_, index) => `w${index + 1}`);

/** What the model answers to any prompt, at one token a word. */
export const TINY_REPLY = WORDS.join(" ");

const TOKEN_KIND = { normal: 1, unknown: 2, control: 3, byte: 6 };
const TOKENS = [
  { text: "<unk>", kind: TOKEN_KIND.unknown },
  { text: "<s>", kind: TOKEN_KIND.control },
  { text: "</s>", kind: TOKEN_KIND.control },
  ...Array.from({ length: 256 }, (_, byte) => ({
    text: `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`,
    kind: TOKEN_KIND.byte,
  })),
  ...WORDS.map((word) => ({ text: `▁${word}`, kind: TOKEN_KIND.normal })),
];
const [START_TOKEN, END_TOKEN, FIRST_WORD] = [1, 2, TOKENS.length - WORDS.length];

const bytesOf = ({ buffer }: ArrayBufferView): Buffer => Buffer.from(buffer);
const u32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const u64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const f32 = (value: number): Buffer => bytesOf(Float32Array.of(value));
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

const TYPE = { u32: 4, i32: 5, f32: 6, text: 8, list: 9 };
const count = (value: number): Buffer[] => [u32(TYPE.u32), u32(value)];
const name = (value: string): Buffer[] => [u32(TYPE.text), text(value)];
const list = (type: number, items: Buffer[]): Buffer[] => [
  u32(TYPE.list),
  u32(type),
  u64(items.length),
  ...items,
];

const METADATA = Object.entries({
  "general.architecture": name("llama"),
  "general.file_type": count(0),
  "llama.context_length": count(131_072),
  "llama.embedding_length": count(WIDTH),
  "llama.block_count": count(1),
  "llama.feed_forward_length": count(WIDTH),
  "llama.attention.head_count": count(1),
  "llama.attention.head_count_kv": count(1),
  "llama.rope.dimension_count": count(WIDTH),
  "llama.attention.layer_norm_rms_epsilon": [u32(TYPE.f32), f32(1e-5)],
  "tokenizer.ggml.model": name("llama"),
  "tokenizer.ggml.tokens": list(
    TYPE.text,
    TOKENS.map((token) => text(token.text)),
  ),
  "tokenizer.ggml.scores": list(
    TYPE.f32,
    TOKENS.map(() => f32(0)),
  ),
  "tokenizer.ggml.token_type": list(
    TYPE.i32,
    TOKENS.map((token) => u32(token.kind)),
  ),
  "tokenizer.ggml.bos_token_id": count(START_TOKEN),
  "tokenizer.ggml.eos_token_id": count(END_TOKEN),
});

interface Tensor {
  readonly label: string;
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

function tensor(label: string, shape: readonly number[], fill = 0): Tensor {
  return { label, shape, values: new Float32Array(shape.reduce((size, side) => size * side)).fill(fill) };
}

/** The one layer does nothing. A token's embedding says how many words are said, and the output picks the next. */
function weights(): Tensor[] {
  const embedding = tensor("token_embd", [WIDTH, TOKENS.length]);
  const output = tensor("output", [WIDTH, TOKENS.length]);
  for (const token of TOKENS.keys())
    embedding.values[token * WIDTH + Math.max(0, token - FIRST_WORD + 1)] = 1;
  for (let said = 0; said <= WORDS.length; said++)
    output.values[(said === WORDS.length ? END_TOKEN : FIRST_WORD + said) * WIDTH + said] = 10;
  const norms = ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"];
  const layer = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  return [
    embedding,
    output,
    ...norms.map((label) => tensor(label, [WIDTH], 1)),
    ...layer.map((label) => tensor(`blk.0.${label}`, [WIDTH, WIDTH])),
  ];
}

export function tinyModel(): Buffer {
  const tensors = weights();
  const parts = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(METADATA.length)];
  for (const [key, value] of METADATA) parts.push(text(key), ...value);
  let offset = 0;
  for (const { label, shape, values } of tensors) {
    parts.push(text(`${label}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += values.byteLength;
  }
  const header = Buffer.concat(parts);
  const padding = Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT);
  return Buffer.concat([header, padding, ...tensors.map(({ values }) => bytesOf(values))]);
}
