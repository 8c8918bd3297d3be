package dev.ringmark.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class AgentArgumentsTest {
    @Test
    void commasInValuesStay() {
        assertThat(
                        AgentArguments.toProperties(
                                "output=t,method=A::b(int,int){args,output=return},C,jvm=gc,sleep=5ms,--max_methods=9,method=D,"))
                .isEqualTo(Map.of(
                        "ringmark.output", "t",
                        "ringmark.method", "A::b(int,int){args,output=return},C;D",
                        "ringmark.jvm", "gc,sleep=5ms",
                        "ringmark.max.methods", "9"));
    }

    @Test
    void itCannotLiftAProhibition() {
        assertThatThrownBy(() -> AgentArguments.toProperties("enabled=true")).hasMessageContaining("is no setting");
    }
}
