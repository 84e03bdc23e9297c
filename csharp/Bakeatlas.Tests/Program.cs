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
            case ["instance_buffer", string cache, string cases]:
                Formulas.InstanceBuffer(Cache.Open(cache), cases);
                return 0;
            case ["sides", string cache, string cases]:
                Formulas.Sides(Cache.Open(cache), cases);
                return 0;
            case ["ranges", string cache, string objects]:
                ChunkTests.PrintRanges(Cache.Open(cache), objects);
                return 0;
            case ["chunks"]:
                ChunkTests.Run();
                return 0;
            case ["verdicts", .. string[] caches]:
                Array.ForEach(caches, Printer.Verdict);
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
