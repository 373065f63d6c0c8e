using System.Security.Cryptography;

namespace Umwelt;

internal static class Jitter
{
    private const int Steps = 1000;

    // Not System.Random, which some runtimes seed by the clock, and so alike on many machines.
    public static double Between(double least, double most) =>
        least + (most - least) * RandomNumberGenerator.GetInt32(Steps) / Steps;
}
