using System;

namespace Umwelt;

/// <summary>Why a call or a stream failed. These are gRPC's codes, as game.proto uses them.</summary>
public enum ErrorCode
{
    Cancelled = 1,
    Unknown,
    InvalidArgument,
    DeadlineExceeded,
    NotFound,
    AlreadyExists,
    PermissionDenied,
    ResourceExhausted,
    FailedPrecondition,
    Aborted,
    OutOfRange,
    Unimplemented,
    Internal,
    Unavailable,
    DataLoss,
    Unauthenticated,
}

/// <summary>A call or a stream that has failed. The message names the cause in English.</summary>
public sealed class UmweltException(ErrorCode code, string message, Exception? cause = null)
    : Exception(message, cause)
{
    public ErrorCode Code { get; } = code;
}
