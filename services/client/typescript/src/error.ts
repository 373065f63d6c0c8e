/** gRPC's status codes, each at its number. */
export const CODES = ['OK', 'CANCELLED', 'UNKNOWN', 'INVALID_ARGUMENT', 'DEADLINE_EXCEEDED',
  'NOT_FOUND', 'ALREADY_EXISTS', 'PERMISSION_DENIED', 'RESOURCE_EXHAUSTED', 'FAILED_PRECONDITION',
  'ABORTED', 'OUT_OF_RANGE', 'UNIMPLEMENTED', 'INTERNAL', 'UNAVAILABLE', 'DATA_LOSS',
  'UNAUTHENTICATED'] as const;

export type Code = typeof CODES[number];

/** Why a call failed, or play ended. A refused command is no error: its result has the outcome. */
export class UmweltError extends Error {
  readonly name = 'UmweltError';

  constructor(readonly code: Code, message: string) {
    super(message);
  }
}
