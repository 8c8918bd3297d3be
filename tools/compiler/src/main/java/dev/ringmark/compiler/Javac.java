package dev.ringmark.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.HexFormat;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** The compiler's services, and the helper queries that all checks use. */
record Javac(Trees trees, Elements elements, Types types) {
    static final String MARKER = "dev.ringmark.Marker";
    static final String MARK_OVERLOADS = "dev.ringmark.MarkOverloads";
    static final String TRACEPOINT = "dev.ringmark.Tracepoint";
    static final String SPAN = "dev.ringmark.Span";
    static final String END_OVERLOADS = "dev.ringmark.EndOverloads";

    static Javac of(JavacTask task) {
        return new Javac(Trees.instance(task), task.getElements(), task.getTypes());
    }

    /** Without the parentheses and casts around it. */
    static TreePath bare(TreePath path) {
        if (path.getLeaf() instanceof ParenthesizedTree parenthesized) {
            return bare(new TreePath(path, parenthesized.getExpression()));
        }
        return path.getLeaf() instanceof TypeCastTree cast ? bare(new TreePath(path, cast.getExpression())) : path;
    }

    static List<TreePath> children(TreePath parent, List<? extends Tree> trees) {
        return trees.stream().map(tree -> new TreePath(parent, tree)).toList();
    }

    /** The qualified name of the class that declares it; empty if it is not a class member. */
    static String ownerOf(Element member) {
        return member.getEnclosingElement() instanceof TypeElement owner
                ? owner.getQualifiedName().toString()
                : "";
    }

    static String nameOf(@Nullable TypeMirror type) {
        return type instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element
                ? element.getQualifiedName().toString()
                : "";
    }

    static @Nullable TypeElement topLevelOf(Element element) {
        TypeElement outermost = null;
        for (Element at = element; at != null; at = at.getEnclosingElement()) {
            if (at instanceof TypeElement type) {
                outermost = type;
            }
        }
        return outermost;
    }

    String binaryName(TypeElement type) {
        return elements.getBinaryName(type).toString();
    }

    /** The variable that a name or a field access stands for. */
    @Nullable
    VariableElement variableAt(TreePath path) {
        boolean named = path.getLeaf() instanceof IdentifierTree || path.getLeaf() instanceof MemberSelectTree;
        return named && trees.getElement(path) instanceof VariableElement variable ? variable : null;
    }

    int lineOf(TreePath path) {
        CompilationUnitTree unit = path.getCompilationUnit();
        long start = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
        return start < 0 || unit.getLineMap() == null
                ? 0
                : (int) unit.getLineMap().getLineNumber(start);
    }

    void error(TreePath at, String message) {
        print(Diagnostic.Kind.ERROR, at, message);
    }

    /** Not a warning, which would fail a build that has {@code -Werror}. */
    void note(TreePath at, String message) {
        print(Diagnostic.Kind.NOTE, at, message);
    }

    private void print(Diagnostic.Kind kind, TreePath at, String message) {
        StringBuilder text = new StringBuilder("[ringmark] ");
        // Escapes control characters, since a message may quote a format from another jar.
        message.chars()
                .forEach(c -> text.append(
                        Character.isISOControl(c)
                                ? "\\u" + HexFormat.of().toHexDigits((char) c)
                                : Character.toString(c)));
        trees.printMessage(kind, text, at.getLeaf(), at.getCompilationUnit());
    }
}
