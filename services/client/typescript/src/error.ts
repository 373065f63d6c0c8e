/** The name of a gRPC status code. */
export type Code = 'CANCELLED' | 'UNKNOWN' | 'INVALID_ARGUMENT' | 'DEADLINE_EXCEEDED' |
  'NOT_FOUND' | 'ALREADY_EXISTS' | 'PERMISSION_DENIED' | 'RESOURCE_EXHAUSTED' |
  'FAILED_PRECONDITION' | 'ABORTED' | 'OUT_OF_RANGE' | 'UNIMPLEMENTED' | 'INTERNAL' |
  'UNAVAILABLE' | 'DATA_LOSS' | 'UNAUTHENTICATED';

/** Why a call failed, or play ended. A refused command is no error: its result has the outcome. */
export class UmweltError extends Error {
  readonly name = 'UmweltError';

  constructor(readonly code: Code, message: string) {
    super(message);
  }
}
