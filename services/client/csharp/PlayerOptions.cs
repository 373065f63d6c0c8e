using System;
using System.Threading;
using System.Threading.Tasks;

namespace Umwelt;

public sealed class PlayerOptions
{
    /// <summary>From any call that gives one. It may be empty if there is <see cref="Renew"/>.</summary>
    public string Token { get; set; } = "";

    /// <summary>Gives a token whenever there is no valid one. It is called on a background thread.</summary>
    public Func<CancellationToken, Task<string>>? Renew { get; set; }

    /// <summary>Which of the account's characters to play. Empty for the token's own.</summary>
    public string Character { get; set; } = "";

    /// <summary>Asks for English with each percept.</summary>
    public bool Text { get; set; }

    /// <summary>For how long to keep trying to resume. Null for no limit.</summary>
    public TimeSpan? Patience { get; set; }
}
