// Jest gives each test file globals of its own. The layers from profiles/ down are loaded once for all of a process's
// files, so what they take from the application, such as its `Date`, they must take from here.

export const realms = {
  /** That of the code in these layers. */
  engine: globalThis,
  /** That of the test file which is running. */
  application: globalThis,
};
