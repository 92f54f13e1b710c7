/** The text of a stream, on its way to one reader. It is no ReadableStream, because those stall under fake timers. */
export class EventQueue {
  private text = '';
  private failure?: { error: unknown } = undefined;
  private wake?: () => void = undefined;

  constructor(readonly cancel: () => void) {}

  push(text: string): void {
    this.text += text;
    this.wake?.();
  }

  fail(error: unknown): void {
    this.failure ??= { error };
    this.wake?.();
  }

  /** All that has come since the last time. */
  async read(): Promise<Buffer> {
    while (this.text === '') {
      if (this.failure) throw this.failure.error;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    const { text } = this;
    this.text = '';
    return Buffer.from(text);
  }
}
