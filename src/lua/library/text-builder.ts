import { charge, chargeString } from '../limits';

/** Gathers a string of any size within the limits. */
export class TextBuilder {
  length = 0;
  private readonly pieces: string[] = [];

  add(piece: string): void {
    charge(4);
    this.length += piece.length;
    this.pieces.push(piece);
  }

  finish(): string {
    chargeString(this.length);
    return this.pieces.join('');
  }
}
