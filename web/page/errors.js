// The failures that the page treats in a way of their own.

/** The host gave no answer at all. The same question may be asked again. */
export class Unreachable extends Error {}

/** The host will never take this question, such as an illegal step. */
export class Refused extends Error {}

export const RETRY_MS = 1500;
