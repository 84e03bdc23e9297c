using System;
using System.Threading.Tasks;

namespace Bakeatlas.Tests;

/// <summary>The test runner. csharp_test.go builds it, gives it its inputs and checks what it prints.</summary>
internal static class Program
{
    private static async Task<int> Main(string[] arguments)
    {
        switch (arguments)
        {
            case ["describe", string cache]:
                Printer.Describe(Cache.Open(cache));
                return 0;
            case ["buffers", string cache]:
                Printer.Buffers(Cache.Open(cache));
                return 0;
            case ["refusals", string cache]:
                new RefusalTests(cache).Run();
                return 0;
            case ["baker", string program, string game, string mod, string scratch]:
                await new BakerTests(program, game, mod, scratch).RunAsync();
                return 0;
            default:
                Console.Error.WriteLine("run these tests with: go test -tags integration ./csharp");
                return 2;
        }
    }
}
