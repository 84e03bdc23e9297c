using System;
using System.Runtime.CompilerServices;

namespace Bakeatlas.Tests;

internal static class Assert
{
    public static void That(
        bool condition,
        object? seen,
        [CallerArgumentExpression(nameof(condition))] string expected = "",
        [CallerMemberName] string test = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"{test}: expected {expected}, with {seen}");
        }
    }
}
