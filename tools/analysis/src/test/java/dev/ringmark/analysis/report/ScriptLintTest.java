package dev.ringmark.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.javascript.jscomp.AbstractCommandLineRunner;
import com.google.javascript.jscomp.BlackHoleErrorManager;
import com.google.javascript.jscomp.CheckLevel;
import com.google.javascript.jscomp.Compiler;
import com.google.javascript.jscomp.CompilerOptions;
import com.google.javascript.jscomp.DiagnosticGroups;
import com.google.javascript.jscomp.SourceFile;
import com.google.javascript.jscomp.WarningLevel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Has the Closure Compiler check the page's scripts: undefined, unused or doubled names, and suspicious or dead code. */
class ScriptLintTest {
    @Test
    void theScriptsHaveNoFaultButTheOneThatIsPlanted() throws IOException {
        List<SourceFile> sources = new ArrayList<>();
        scripts().forEach(name -> sources.add(SourceFile.fromCode(name, PageTemplate.resource(name))));
        sources.add(SourceFile.fromCode("planted.js", "window.name = formatCont(1);"));
        List<SourceFile> externs = AbstractCommandLineRunner.getBuiltinExterns(CompilerOptions.Environment.BROWSER);
        CompilerOptions options = new CompilerOptions();
        options.setLanguage(CompilerOptions.LanguageMode.ECMASCRIPT_2021);
        options.setChecksOnly(true);
        WarningLevel.VERBOSE.setOptionsForWarningLevel(options);
        // The scripts declare no types, and guessed ones are mostly wrong.
        options.setCheckTypes(false);
        options.setWarningLevel(DiagnosticGroups.CHECK_TYPES, CheckLevel.OFF);
        options.setWarningLevel(DiagnosticGroups.MISSING_PROPERTIES, CheckLevel.OFF);
        options.setWarningLevel(DiagnosticGroups.UNUSED_LOCAL_VARIABLE, CheckLevel.WARNING);
        Compiler compiler = new Compiler(new BlackHoleErrorManager());
        List<String> faults = new ArrayList<>();
        options.setErrorHandler((level, fault) -> faults.add(fault.toString()));

        assertThat(compiler.compile(externs, sources, options)).isNotNull();
        assertThat(faults).singleElement().asString().contains("planted.js", "formatCont");
    }

    private static Stream<String> scripts() {
        return Stream.concat(PageTemplate.REPORT_SCRIPTS.stream(), PageTemplate.DIFF_SCRIPTS.stream())
                .distinct();
    }

    @Test
    void theFilesStaySmallAndCannotEndTheirElement() {
        assertThat(Stream.concat(scripts(), PageTemplate.STYLES.stream())).allSatisfy(name -> {
            String text = PageTemplate.resource(name);
            assertThat(text).as(name).doesNotContain("</", "<!--", "innerHTML", "\t");
            assertThat(text.lines()).as(name).hasSizeLessThan(300).allMatch(line -> line.length() <= 120);
        });
    }
}
