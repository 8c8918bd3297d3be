package dev.ringmark.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ClassList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Listens to one run of javac. By default that takes each class from analysis to class file before the next, rewriting
 * its tree on the way, so all that is needed of a class is taken when its analysis ends, or earlier.
 */
final class Compilation implements TaskListener {
    private final Javac javac;
    private final PluginOptions options;
    private final Bindings bindings;
    private final CallCheck calls;
    private final OutputSearch outputSearch;
    private final Set<String> classesInSource = new HashSet<>();
    private final Map<String, ScannedClass> awaitingOutput = new HashMap<>();
    private final Map<Path, OutputDirectory> outputs = new HashMap<>();
    private final Set<String> said = new HashSet<>();

    Compilation(JavacTask task, PluginOptions options) {
        this.options = options;
        javac = Javac.of(task);
        JavacCommand command = JavacCommand.ofThisProcess();
        bindings = new Bindings(javac, new CompiledLists(javac, options, command));
        calls = new CallCheck(javac);
        outputSearch = new OutputSearch(javac, options, command);
    }

    @Override
    public void started(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.GENERATE && awaitingOutput.containsKey(classOf(event))) {
            guarded(event, () -> outputSearch.beforeWriting(event.getTypeElement(), event.getCompilationUnit()));
        }
    }

    @Override
    public void finished(TaskEvent event) {
        switch (event.getKind()) {
            case PARSE -> guarded(event, () -> parsed(event.getCompilationUnit()));
            case ANALYZE -> guarded(event, () -> analyzed(event.getTypeElement()));
            case GENERATE -> guarded(event, () -> generated(event));
            default -> {}
        }
    }

    private void parsed(CompilationUnitTree unit) {
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                classesInSource.add(prefix + type.getSimpleName());
            }
        }
    }

    private void analyzed(@Nullable TypeElement type) {
        ScannedClass scanned = type == null ? null : bindings.scan(type);
        if (scanned == null) {
            return;
        }
        if (!options.mistakes().isEmpty() && said.add("options")) {
            javac.error(
                    scanned.path(),
                    "unknown plug-in option " + options.mistakes().get(0) + "; use output=DIR, classpath=PATH or off");
        }
        awaitingOutput.put(scanned.name(), scanned);
        for (ScannedClass.Call call : scanned.takeCalls()) {
            ClassList.Defined target = bindings.resolve(scanned.eventOf(call), scanned);
            if (target != null && call.method() == ScannedClass.Method.END) {
                calls.checkEnd(call.path(), target);
            } else if (target != null) {
                calls.check(call.path(), target);
                if (call.method() == ScannedClass.Method.SPAN && target.name() != null) {
                    scanned.addSpan(target.name());
                }
            }
        }
    }

    private void generated(TaskEvent event) {
        ScannedClass scanned = awaitingOutput.remove(classOf(event));
        if (scanned == null) {
            return;
        }
        ClassList list = scanned.toList();
        Path root = outputSearch.afterWriting();
        if (root != null) {
            try {
                outputs.computeIfAbsent(root, found -> new OutputDirectory(javac, found, classesInSource))
                        .update(scanned, list);
            } catch (IOException e) {
                javac.error(scanned.path(), "cannot write the event list in " + root + ": " + e);
            }
        } else if (!list.isEmpty() && outputSearch.expectsFiles(event.getCompilationUnit()) && said.add("output")) {
            javac.note(
                    scanned.path(),
                    "no event list is written, because the class output was not found;"
                            + " name it with -Xplugin:\"Ringmark output=DIR\"");
        }
    }

    private String classOf(TaskEvent event) {
        return event.getTypeElement() == null ? "" : javac.binaryName(event.getTypeElement());
    }

    /** An exception would end the compilation, and hide the errors that the user needs to see. */
    private void guarded(TaskEvent event, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | StackOverflowError e) {
            if (event.getCompilationUnit() != null && said.add(e.getClass().getName())) {
                StackTraceElement[] stack = e.getStackTrace();
                javac.note(
                        new TreePath(event.getCompilationUnit()),
                        "checks and event lists are incomplete: " + e + (stack.length == 0 ? "" : " in " + stack[0])
                                + "; please report it");
            }
        }
    }
}
