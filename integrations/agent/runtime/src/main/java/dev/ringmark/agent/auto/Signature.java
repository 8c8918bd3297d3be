package dev.ringmark.agent.auto;

import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Names methods, whatever they return.
 *
 * @param parameters type names as in Java source, such as {@code java.lang.String} or {@code int[]}; {@code *} is any
 *     one type, and a last {@code ..} any number more
 */
record Signature(String type, String name, List<String> parameters) {
    boolean matches(MethodNode method) {
        if (!method.name.equals(name) || (method.access & Opcodes.ACC_BRIDGE) != 0) {
            return false;
        }
        Type[] actual = Type.getArgumentTypes(method.desc);
        for (int i = 0; i < parameters.size(); i++) {
            String wanted = parameters.get(i);
            if (wanted.equals("..")) {
                return true;
            } else if (i == actual.length || !(wanted.equals("*") || wanted.equals(actual[i].getClassName()))) {
                return false;
            }
        }
        return actual.length == parameters.size();
    }

    @Override
    public String toString() {
        return type + "::" + name + "(" + String.join(", ", parameters) + ")";
    }
}
