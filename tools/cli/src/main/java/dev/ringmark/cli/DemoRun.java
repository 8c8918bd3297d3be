package dev.ringmark.cli;

import dev.ringmark.cli.record.Installation;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ProgramRecording;
import dev.ringmark.options.EventOptions;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Records the example shop while a load generator in a third process keeps it busy. */
final class DemoRun {
    private static final String EXAMPLE_PACKAGE = "dev.ringmark.example.shop.";
    private static final String LOAD_SECONDS = "3";

    private DemoRun() {}

    static Summary record(Path output, Terminal terminal) throws IOException, InterruptedException {
        ProcessBuilder shop = example("Shop", "0", "--until-input-ends");
        RecordingOptions options = RecordingOptions.DEFAULTS.with(OptionKey.CONTEXT, EventOptions.TRACE_ID_CONTEXT);
        ProgramRecording recording = ProgramRecording.start(shop, output, options, terminal::report);
        FutureTask<Integer> load = new FutureTask<>(() -> loadThenStop(recording.process(), terminal));
        new Thread(load, "demo-load").start();
        ProgramRecording.Result result = recording.await();
        try {
            if (load.get() != 0 || result.exitStatus() != 0 || result.traces().isEmpty()) {
                throw new IOException("the demo did not run to its end");
            }
        } catch (ExecutionException e) {
            throw new IOException("cannot load the example shop: " + e.getCause(), e);
        }
        return result.traces().get(0);
    }

    private static int loadThenStop(Process shop, Terminal terminal) throws IOException, InterruptedException {
        OutputStream keepsShopOpen = shop.getOutputStream();
        try (keepsShopOpen) {
            String address = shop.inputReader(StandardCharsets.UTF_8).readLine();
            if (address == null) {
                return ExitStatus.FAILED;
            }
            terminal.report(
                    "recording the example shop at " + address + " under load for " + LOAD_SECONDS + " seconds");
            return example("Customers", address, LOAD_SECONDS).start().waitFor();
        }
    }

    private static ProcessBuilder example(String mainClass, String... arguments) throws IOException {
        Path shopAndItsLibraries = Installation.demoJar().getParent();
        String classPath =
                shopAndItsLibraries + File.separator + "*" + File.pathSeparator + Installation.serviceClassPath();
        List<String> command =
                new ArrayList<>(List.of(Installation.java().toString(), "-cp", classPath, EXAMPLE_PACKAGE + mainClass));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    }
}
