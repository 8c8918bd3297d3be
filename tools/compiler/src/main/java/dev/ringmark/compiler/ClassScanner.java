package dev.ringmark.compiler;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.ringmark.compiler.ScannedClass.Value;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Collects the definitions, variables and calls of one top-level class. Asking for the element of a tree makes javac
 * attribute (type-check) its class on demand, which is how this can run ahead of javac's own order.
 */
final class ClassScanner extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final Set<String> EVENT_TYPES = Set.of(Javac.MARKER, Javac.MARK_OVERLOADS, Javac.TRACEPOINT);

    private static final Set<String> SPAN_TYPES = Set.of(Javac.SPAN, Javac.END_OVERLOADS);

    private final Javac javac;
    private final ScannedClass found;
    private final DefineCheck defineCheck;
    private final IdentityHashMap<Tree, Value> defines = new IdentityHashMap<>();

    private ClassScanner(Javac javac, ScannedClass found) {
        this.javac = javac;
        this.found = found;
        defineCheck = new DefineCheck(javac, found);
    }

    static ScannedClass scan(Javac javac, String name, TreePath path) {
        ScannedClass found = new ScannedClass(name, path);
        new ClassScanner(javac, found).scan(path, null);
        return found;
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
        TreePath path = getCurrentPath();
        if (isDefine(path)) {
            valueOf(path);
        } else if (call.getMethodSelect() instanceof MemberSelectTree select) {
            addCall(select.getIdentifier(), new TreePath(new TreePath(path, select), select.getExpression()));
        }
        return super.visitMethodInvocation(call, null);
    }

    @Override
    public @Nullable Void visitMemberReference(MemberReferenceTree reference, @Nullable Void unused) {
        TreePath path = getCurrentPath();
        if (reference.getName().contentEquals("define") && isMethodOf(EVENT_TYPES, path)) {
            found.addDynamic(javac.lineOf(path));
        } else {
            addCall(reference.getName(), new TreePath(path, reference.getQualifierExpression()));
        }
        return super.visitMemberReference(reference, null);
    }

    @Override
    public @Nullable Void visitVariable(VariableTree declaration, @Nullable Void unused) {
        TreePath path = getCurrentPath();
        if (javac.trees().getElement(path) instanceof VariableElement variable && isFollowed(variable)) {
            if (declaration.getInitializer() != null) {
                found.assign(read(variable), valueOf(new TreePath(path, declaration.getInitializer())));
            } else if (path.getParentPath().getLeaf() instanceof EnhancedForLoopTree) {
                found.assign(read(variable), Value.UNKNOWN);
            }
        }
        return super.visitVariable(declaration, null);
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree assignment, @Nullable Void unused) {
        TreePath path = getCurrentPath();
        VariableElement variable = javac.variableAt(Javac.bare(new TreePath(path, assignment.getVariable())));
        if (variable != null && isFollowed(variable)) {
            found.assign(read(variable), valueOf(new TreePath(path, assignment.getExpression())));
        }
        return super.visitAssignment(assignment, null);
    }

    private void addCall(Name method, TreePath receiver) {
        ScannedClass.Method called = switch (method.toString()) {
            case "mark" -> ScannedClass.Method.MARK;
            case "span" -> ScannedClass.Method.SPAN;
            case "end" -> ScannedClass.Method.END;
            default -> null;
        };
        if (called != null
                && isMethodOf(called == ScannedClass.Method.END ? SPAN_TYPES : EVENT_TYPES, getCurrentPath())) {
            found.addCall(new ScannedClass.Call(getCurrentPath(), valueOf(receiver), called));
        }
    }

    private Value valueOf(TreePath expression) {
        TreePath path = Javac.bare(expression);
        if (isDefine(path)) {
            return defines.computeIfAbsent(path.getLeaf(), call -> defineCheck.check(path));
        } else if (path.getLeaf() instanceof MethodInvocationTree call
                && call.getMethodSelect() instanceof MemberSelectTree select
                && select.getIdentifier().contentEquals("span")
                && isMethodOf(EVENT_TYPES, path)) {
            return new ScannedClass.Begun(valueOf(new TreePath(new TreePath(path, select), select.getExpression())));
        }
        VariableElement variable = javac.variableAt(path);
        return variable != null && isFollowed(variable) ? read(variable) : Value.UNKNOWN;
    }

    private boolean isDefine(TreePath path) {
        if (!(path.getLeaf() instanceof MethodInvocationTree call)) {
            return false;
        }
        Tree method = call.getMethodSelect();
        boolean named = method instanceof MemberSelectTree select
                ? select.getIdentifier().contentEquals("define")
                : method instanceof IdentifierTree identifier
                        && identifier.getName().contentEquals("define");
        return named && isMethodOf(EVENT_TYPES, path);
    }

    private boolean isMethodOf(Set<String> types, TreePath call) {
        return javac.trees().getElement(call) instanceof ExecutableElement method
                && types.contains(Javac.ownerOf(method));
    }

    /** Whether it can hold an event or is a local span, and every assignment to it is in its own top-level class. */
    private static boolean isFollowed(VariableElement variable) {
        if (Javac.nameOf(variable.asType()).equals(Javac.SPAN)) {
            return variable.getKind() == ElementKind.LOCAL_VARIABLE
                    || variable.getKind() == ElementKind.RESOURCE_VARIABLE;
        }
        boolean closed = switch (variable.getKind()) {
            case FIELD -> !Collections.disjoint(variable.getModifiers(), Set.of(Modifier.FINAL, Modifier.PRIVATE));
            case LOCAL_VARIABLE -> true;
            default -> false;
        };
        return closed && EVENT_TYPES.contains(Javac.nameOf(variable.asType()));
    }

    private ScannedClass.Read read(VariableElement variable) {
        String key =
                variable.getKind() == ElementKind.FIELD && variable.getEnclosingElement() instanceof TypeElement owner
                        ? javac.binaryName(owner) + "#" + variable.getSimpleName()
                        : "";
        return new ScannedClass.Read(variable, key);
    }
}
