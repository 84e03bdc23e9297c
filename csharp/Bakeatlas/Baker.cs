#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

/// <summary>Runs the bakeatlas program. A failure is a result; only cancellation throws.</summary>
public static class Baker
{
    /// <summary>Brings the cache up to date. Cancelling kills the baker, which leaves a whole cache.</summary>
    /// <exception cref="OperationCanceledException">It was cancelled, and the process has ended.</exception>
    public static Task<BakeResult> BakeAsync(
        BakeOptions options, IProgress<BakeProgress>? progress = null, CancellationToken cancellation = default)
    {
        ProcessStartInfo command = Command("bake", options);
        if (options.Force)
        {
            command.ArgumentList.Add("--force");
        }
        if (options.Strict)
        {
            command.ArgumentList.Add("--strict");
        }
        if (options.Jobs > 0)
        {
            command.ArgumentList.Add($"--jobs={options.Jobs}");
        }
        return HandOverAndRunAsync(command, options, progress, cancellation);
    }

    /// <summary>Finds out whether a bake would change the cache, and why. It writes nothing.</summary>
    /// <exception cref="OperationCanceledException">It was cancelled, and the process has ended.</exception>
    public static Task<BakeResult> CheckAsync(BakeOptions options, CancellationToken cancellation = default) =>
        HandOverAndRunAsync(Command("check", options), options, null, cancellation);

    private static ProcessStartInfo Command(string verb, BakeOptions options)
    {
        (string Flag, string? Path)[] paths =
        [
            ("cache", options.Cache), ("settings", options.Settings), ("base", options.Base),
            ("res", options.Res ?? (options.Patches.Count > 0 ? options.Game : null)),
            .. options.Patches.Select(patch => ("res", (string?)patch)),
            .. options.Mods.Select(mod => ("mod", (string?)mod)),
        ];
        IEnumerable<string> flags = paths.Where(pair => pair.Path != null).Select(pair => $"--{pair.Flag}={pair.Path}");
        return new ProcessStartInfo(options.Program, [verb, Path.GetFullPath(options.Game), "--json", .. flags])
        {
            CreateNoWindow = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardOutputEncoding = Encoding.UTF8,
            StandardErrorEncoding = Encoding.UTF8,
        };
    }

    private static async Task<BakeResult> HandOverAndRunAsync(
        ProcessStartInfo command, BakeOptions options, IProgress<BakeProgress>? progress, CancellationToken cancellation)
    {
        if (options.Definitions == null)
        {
            return await RunAsync(command, progress, cancellation).ConfigureAwait(false);
        }
        try
        {
            DirectoryInfo folder = Directory.CreateTempSubdirectory("bakeatlas-");
            try
            {
                // The cache keeps messages that name the file, so its name must be the same in every run.
                string path = Path.Combine(folder.FullName, "definitions.json");
                BakeDefinition.Write(path, options.Definitions, options.GameSettings);
                command.ArgumentList.Add($"--definitions={path}");
                return await RunAsync(command, progress, cancellation).ConfigureAwait(false);
            }
            finally
            {
                folder.Delete(recursive: true);
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return new BakeResult { Status = BakeStatus.Failed, Error = $"the definitions cannot be handed over: {error.Message}" };
        }
    }

    private static async Task<BakeResult> RunAsync(
        ProcessStartInfo command, IProgress<BakeProgress>? progress, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        using Process process = new() { StartInfo = command };
        try
        {
            process.Start();
        }
        catch (Win32Exception error)
        {
            return new BakeResult { Status = BakeStatus.Failed, Error = error.Message };
        }

        Task<string> complaints = process.StandardError.ReadToEndAsync(CancellationToken.None);
        Report report = new(progress);
        try
        {
            // On Windows a read from a pipe cannot be cancelled, but it ends with the process.
            using CancellationTokenRegistration killer = cancellation.Register(process.Kill);
            while (await process.StandardOutput.ReadLineAsync(CancellationToken.None).ConfigureAwait(false) is string line)
            {
                report.Take(line);
            }
            await process.WaitForExitAsync(CancellationToken.None).ConfigureAwait(false);
        }
        finally
        {
            process.Kill();
        }
        cancellation.ThrowIfCancellationRequested();
        return report.Finish(process.ExitCode, await complaints.ConfigureAwait(false));
    }

    /// <summary>Builds the result from the lines of --json.</summary>
    private sealed class Report(IProgress<BakeProgress>? progress)
    {
        private readonly BakeResult result = new();
        private readonly List<Message> messages = [];
        private bool isComplete;

        public void Take(string line)
        {
            try
            {
                Take(JsonPlace.Parse(Encoding.UTF8.GetBytes(line), "the baker's output"));
            }
            catch (InvalidDataException error)
            {
                messages.Add(new Message("error", "", 0, "", error.Message));
            }
        }

        public BakeResult Finish(int exitCode, string complaints)
        {
            result.Messages = messages;
            result.Status = (BakeStatus)exitCode switch
            {
                BakeStatus.UpToDate or BakeStatus.Stale or BakeStatus.PartlyFailed when isComplete => (BakeStatus)exitCode,
                BakeStatus.WrongUsage => BakeStatus.WrongUsage,
                _ => BakeStatus.Failed,
            };
            if (result.Status is BakeStatus.Failed or BakeStatus.WrongUsage)
            {
                IEnumerable<Message> errors = messages.Where(message => message.Level == "error");
                string causes = $"{string.Join('\n', errors)}\n{complaints}".Trim();
                result.Error = causes.Length > 0 ? causes : $"bakeatlas ended with code {exitCode} and no explanation";
            }
            return result;
        }

        private void Take(JsonPlace json)
        {
            string[] Names(string key) => json.Find(key)?.List(name => name.Text()) ?? [];

            switch (json["event"].Text())
            {
                case "progress":
                    progress?.Report(new BakeProgress(json["done"].Integer(), json["total"].Integer()));
                    break;
                case "message":
                    messages.Add(Message.Read(json));
                    break;
                case "result":
                    result.Changed = Names("updated");
                    result.Baked = Names("baked");
                    result.Kept = Names("kept");
                    result.Removed = Names("removed");
                    result.Failed = Names("failed");
                    result.Stale = json.Find("stale")?.Map((_, reason) => reason.Text()) ?? [];
                    isComplete = true;
                    break;
            }
        }
    }
}
