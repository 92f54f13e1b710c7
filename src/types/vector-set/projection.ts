import { countOnes } from '../../data/integer';
import { notSupported } from '../../kernel/commands/errors';
import { addProduct } from './floats';

/** 256 MB of floats. */
const MAX_ENTRIES = 2 ** 26;

/** What REDUCE does to a vector: a matrix, row by row. It never changes. */
export class Projection {
  constructor(
    readonly inputDimensions: number,
    readonly matrix: Float32Array,
  ) {}

  /** A corner of Sylvester's Hadamard matrix, scaled, as a real server's files show. */
  static create(inputs: number, outputs: number): Projection {
    if (inputs * outputs > MAX_ENTRIES) {
      throw notSupported('so large a REDUCE', `the two dimensions multiply to at most ${MAX_ENTRIES}`);
    }
    const size = 1 / Math.sqrt(inputs);
    const matrix = new Float32Array(inputs * outputs);
    for (let row = 0, at = 0; row < outputs; row++) {
      for (let column = 0; column < inputs; column++) matrix[at++] = countOnes(row & column) & 1 ? -size : size;
    }
    return new Projection(inputs, matrix);
  }

  apply(values: Float32Array): Float32Array {
    const { matrix, inputDimensions } = this;
    const result = new Float32Array(matrix.length / inputDimensions);
    for (let row = 0, at = 0; row < result.length; row++) {
      let sum = 0;
      for (let column = 0; column < inputDimensions; column++) sum = addProduct(sum, values[column], matrix[at++]);
      result[row] = sum;
    }
    return result;
  }
}
