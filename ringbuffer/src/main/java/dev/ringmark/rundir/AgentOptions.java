package dev.ringmark.rundir;

import java.util.Map;

/** The options that only the agent can follow. */
public record AgentOptions(JvmOptions jvm) {
    static AgentOptions parse(Map<OptionKey, String> given) {
        String jvm = given.get(OptionKey.JVM);
        return new AgentOptions(jvm == null ? JvmOptions.NONE : JvmOptions.parse(jvm));
    }
}
