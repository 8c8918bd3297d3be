package dev.ringmark.compiler;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Evaluates constant expressions, whose values javac's supported API gives only for variables. */
final class Constants {
    private static final String DURATION = "java.time.Duration";
    private static final Map<String, ChronoUnit> DURATION_FACTORIES = Map.of(
            "ofNanos", ChronoUnit.NANOS,
            "ofMillis", ChronoUnit.MILLIS,
            "ofSeconds", ChronoUnit.SECONDS,
            "ofMinutes", ChronoUnit.MINUTES,
            "ofHours", ChronoUnit.HOURS,
            "ofDays", ChronoUnit.DAYS);

    private final Javac javac;

    Constants(Javac javac) {
        this.javac = javac;
    }

    @Nullable
    String text(TreePath path) {
        return valueOf(path) instanceof String text ? text : null;
    }

    /** Null unless it is a constant expression. */
    @Nullable
    Object valueOf(TreePath path) {
        TypeMirror type = javac.trees().getTypeMirror(path);
        Object value = type == null ? null : unconverted(path);
        return value == null || type == null ? null : Operators.convert(value, type.getKind());
    }

    /** Understands {@code Duration.ZERO}, {@code parse} and the factory methods of one argument. */
    @Nullable
    Duration duration(TreePath expression) {
        TreePath path = initializerOf(expression);
        Element element = javac.trees().getElement(path);
        if (element == null || !Javac.ownerOf(element).equals(DURATION)) {
            return null;
        }
        String name = element.getSimpleName().toString();
        if (!(path.getLeaf() instanceof MethodInvocationTree call)
                || call.getArguments().size() != 1) {
            return name.equals("ZERO") ? Duration.ZERO : null;
        }
        Object argument = child(path, call.getArguments().get(0));
        ChronoUnit unit = DURATION_FACTORIES.get(name);
        try {
            if (unit != null && argument instanceof Number amount) {
                return Duration.of(amount.longValue(), unit);
            }
            return name.equals("parse") && argument instanceof String text ? Duration.parse(text) : null;
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("its threshold is no duration: " + e.getMessage(), e);
        }
    }

    /**
     * Resolves only the final variables of the same top-level class. Another class could be recompiled without this
     * one, which would leave this one's event list wrong.
     */
    TreePath initializerOf(TreePath expression) {
        TreePath path = Javac.bare(expression);
        Set<VariableElement> seen = new HashSet<>();
        for (VariableElement variable = javac.variableAt(path);
                variable != null && seen.add(variable);
                variable = javac.variableAt(path)) {
            TreePath declaration = variable.getModifiers().contains(Modifier.FINAL) && isBeside(variable, path)
                    ? javac.trees().getPath(variable)
                    : null;
            if (declaration == null
                    || !(declaration.getLeaf() instanceof VariableTree tree)
                    || tree.getInitializer() == null) {
                break;
            }
            path = Javac.bare(new TreePath(declaration, tree.getInitializer()));
        }
        return path;
    }

    private boolean isBeside(VariableElement variable, TreePath use) {
        TreePath outermost = use;
        while (outermost.getParentPath().getParentPath() != null) {
            outermost = outermost.getParentPath();
        }
        return Objects.equals(Javac.topLevelOf(variable), javac.trees().getElement(outermost));
    }

    private @Nullable Object unconverted(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof LiteralTree literal) {
            return literal.getValue();
        } else if (tree instanceof ParenthesizedTree parenthesized) {
            return child(path, parenthesized.getExpression());
        } else if (tree instanceof TypeCastTree cast) {
            return child(path, cast.getExpression());
        } else if (tree instanceof ConditionalExpressionTree choice) {
            return child(path, choice.getCondition()) instanceof Boolean condition
                    ? child(path, condition ? choice.getTrueExpression() : choice.getFalseExpression())
                    : null;
        } else if (tree instanceof UnaryTree unary) {
            Object operand = child(path, unary.getExpression());
            return operand == null ? null : Operators.unary(tree.getKind(), operand);
        } else if (tree instanceof BinaryTree binary) {
            Object left = child(path, binary.getLeftOperand());
            Object right = child(path, binary.getRightOperand());
            return left == null || right == null ? null : Operators.binary(tree.getKind(), left, right);
        }
        VariableElement variable = javac.variableAt(path);
        return variable == null ? null : variable.getConstantValue();
    }

    private @Nullable Object child(TreePath parent, Tree tree) {
        return valueOf(new TreePath(parent, tree));
    }
}
