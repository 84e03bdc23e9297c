using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using System.Threading;
using System.Threading.Tasks;

namespace Bakeatlas.Tests;

/// <summary>Runs the real baker on the sample game, and on its mod that swaps the oak.</summary>
internal sealed class BakerTests(string program, string game, string autumn, string scratch)
{
    private readonly BakeOptions plain = new() { Program = program, Game = game, Cache = Path.Combine(scratch, "a b,é.cache") };

    public async Task RunAsync()
    {
        await AMissingCacheIsStaleAndThenBakedWithProgress();
        await ForceRebuilds();
        await AModChangesOneEntryOfABase();
        await HandedDefinitionsRunNoLuaAndKeepTheSpritesOfABase();
        await APatchReplacesAFileOfTheGame();
        await ABadDefinitionFailsAloneUnlessStrict();
        await TroubleBeforeTheBakeIsAResult();
        await CancellingEndsTheProcessAndKeepsTheCache();
    }

    private async Task AMissingCacheIsStaleAndThenBakedWithProgress()
    {
        BakeResult check = await Baker.CheckAsync(plain);
        Assert.That(check.Status == BakeStatus.Stale && check.Stale.Count > 0, check.Error);

        Recorder progress = [];
        BakeResult bake = await Baker.BakeAsync(plain with { Jobs = 1 }, progress);
        Assert.That(bake.Status == BakeStatus.UpToDate && bake.Baked.Contains("object.oak"), bake.Error);
        Assert.That(progress[0].Done < progress[0].Total && progress[^1].Done == progress[^1].Total, string.Join(' ', progress));

        check = await Baker.CheckAsync(plain);
        Assert.That(check.Status == BakeStatus.UpToDate && check.Stale.Count == 0, check.Error);
    }

    private async Task ForceRebuilds()
    {
        BakeResult idle = await Baker.BakeAsync(plain);
        BakeResult forced = await Baker.BakeAsync(plain with { Force = true });
        Assert.That(idle.Baked.Count == 0 && forced.Baked.Count > 0 && forced.Baked.SequenceEqual(idle.Kept), forced.Error);
    }

    private async Task AModChangesOneEntryOfABase()
    {
        BakeResult bake = await Baker.BakeAsync(plain with
        {
            Game = Directory.CreateDirectory(Path.Combine(scratch, "installed")).FullName,
            Res = game,
            Base = plain.Cache,
            Cache = Path.Combine(scratch, "modded.cache"),
            Mods = [autumn],
        });
        Assert.That(bake.Baked is ["object.oak"] && bake.Changed is ["object.oak"], bake.Error);
    }

    private async Task HandedDefinitionsRunNoLuaAndKeepTheSpritesOfABase()
    {
        BakeOptions handed = plain with
        {
            Base = plain.Cache,
            Cache = Path.Combine(scratch, "handed.cache"),
            Mods = [autumn, Mod("unread", "error('this is not run')")],
            Definitions =
            [
                new("object.pine", "res://models/pine.glb") { MaxScale = 1.3 },
                new("object.oak", "res://models/oak.glb"),
                new("object.oak", "mod://autumn/models/oak.glb") { Billboard = new JsonObject { ["size"] = 16 } },
                new("object.hut", "res://models/hut.glb") { Billboard = false },
                new("object.huge", "res://models/hut.glb") { MaxScale = double.NaN },
            ],
        };
        BakeResult bake = await Baker.BakeAsync(handed);
        Assert.That(bake is { Baked: ["object.oak"], Kept: ["object.pine"], Failed: ["object.huge"] }, string.Join('\n', bake.Messages));
        BakeResult check = await Baker.CheckAsync(handed);
        Assert.That(check.Stale.Count == 0 && check.Status == BakeStatus.PartlyFailed, string.Join('\n', check.Stale));
        check = await Baker.CheckAsync(handed with { GameSettings = new JsonObject { ["compress"] = "bc3" } });
        Assert.That(check.Status == BakeStatus.Stale, check.Error);
    }

    private async Task APatchReplacesAFileOfTheGame()
    {
        string patch = Path.Combine(scratch, "patch");
        File.Copy(Path.Combine(game, "models", "oak.glb"), Path.Combine(Directory.CreateDirectory(Path.Combine(patch, "models")).FullName, "hut.glb"));
        BakeResult check = await Baker.CheckAsync(plain with { Patches = [patch] });
        Assert.That(check.Stale.Keys.SequenceEqual(["object.hut"]), string.Join('\n', check.Stale));
    }

    private async Task ABadDefinitionFailsAloneUnlessStrict()
    {
        BakeOptions broken = plain with { Mods = [Mod("ghost", "def.object.pine = nil\ndef.object.ghost = { model = 'no.glb' }")] };
        BakeResult strict = await Baker.BakeAsync(broken with { Strict = true });
        Assert.That(strict.Status == BakeStatus.Failed && strict.Error.Contains("no.glb"), strict.Error);

        BakeResult bake = await Baker.BakeAsync(broken);
        Assert.That(bake is { Status: BakeStatus.PartlyFailed, Failed: ["object.ghost"], Removed: ["object.pine"], Error: "" }, bake.Error);
        Assert.That(bake.Messages.Any(message => message is { Level: "error", Id: "object.ghost", Line: 2 }), string.Join('\n', bake.Messages));
    }

    private async Task TroubleBeforeTheBakeIsAResult()
    {
        BakeResult bake = await Baker.BakeAsync(plain with { Program = Path.Combine(scratch, "absent") });
        Assert.That(bake.Status == BakeStatus.Failed && bake.Error.Contains("absent"), bake.Error);

        bake = await Baker.BakeAsync(plain with { Settings = Path.Combine(scratch, "absent.lua") });
        Assert.That(bake.Status == BakeStatus.Failed && bake.Error.Contains("absent.lua"), bake.Error);

        // The runtime's host is an executable that refuses our arguments, and reports no result.
        bake = await Baker.BakeAsync(plain with { Program = Environment.ProcessPath! });
        Assert.That(bake.Status == BakeStatus.Failed && bake.Error.Length > 0, bake.Status);
    }

    private async Task CancellingEndsTheProcessAndKeepsTheCache()
    {
        byte[] before = File.ReadAllBytes(plain.Cache!);
        using CancellationTokenSource soon = new(TimeSpan.FromMilliseconds(200));
        Task bake = Baker.BakeAsync(plain with { Mods = [Mod("endless", "while true do end")], Force = true }, null, soon.Token);
        await Task.WhenAny(bake);
        Assert.That(bake.IsCanceled && File.ReadAllBytes(plain.Cache!).SequenceEqual(before), bake.Status);
    }

    private string Mod(string name, string lua)
    {
        DirectoryInfo definitions = Directory.CreateDirectory(Path.Combine(scratch, name, "defs"));
        File.WriteAllText(Path.Combine(definitions.FullName, "mod.lua"), lua);
        return Path.Combine(scratch, name);
    }

    private sealed class Recorder : List<BakeProgress>, IProgress<BakeProgress>
    {
        public void Report(BakeProgress value) => Add(value);
    }
}
