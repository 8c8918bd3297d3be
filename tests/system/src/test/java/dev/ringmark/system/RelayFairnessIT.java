package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One sender, or one trace, cannot take a relay from the others. */
class RelayFairnessIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final RelayRig rig = new RelayRig(sandbox);
    private final DaemonRig daemons = new DaemonRig(sandbox);

    @Test
    void withoutATokenARelayRefusesOtherUsers() throws Exception {
        Needs.program("setpriv");
        String[] nobody = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
        assumeTrue(sandbox.command("true").under(nobody).run().status() == 0, "only root can be another user");
        RelayRig.Running relay = rig.start();
        String hello = "\\1\\0\\x10\\0\\0\\0\\x08\\0ringmark\\1\\0\\0\\0\\0\\0";

        Exit exit = sandbox.command(
                        "bash",
                        "-c",
                        "exec 3<>/dev/tcp/127.0.0.1/$0; printf \"$1\" >&3; tr -cd '[:print:]' <&3",
                        relay.port(),
                        hello)
                .under(nobody)
                .run();

        assertThat(exit.output()).contains("takes only senders of its own user");
        rig.sending(sandbox.java(Counting.class, 3), relay.port()).run().assertStatus(0);
    }

    @Test
    void aTraceThatIsRefusedHoldsUpNoOther() throws Exception {
        try (FaultyLink nowhere = new FaultyLink()) {
            String threeServices = "for name in first second third; do RINGMARK_SERVICE=$name \"$@\"; done";
            Child record = rig.sending(sandbox.java(Counting.class, 3).inScript(threeServices), nowhere.port())
                    .start();
            daemons.awaitFinishedTraces(sandbox.runDirectory(), 3);
            daemons.awaitNoRings();
            DaemonRig.kill(record);
        }
        Path damaged = DaemonRig.find(sandbox.runDirectory(), "metadata").stream()
                .filter(file -> file.toString().contains("second-"))
                .findFirst()
                .orElseThrow();
        Files.writeString(damaged, Files.readString(damaged).replace("CTF 1.8", "CTF 0.0"));
        Path spool = DaemonRig.find(sandbox.runDirectory(), ".spool").get(0).getParent();

        Child send = sandbox.tool("send", spool, "--to", rig.start().port()).start();
        daemons.awaitFinishedTraces(sandbox.output(), 2);
        Patience.await("the refused trace alone")
                .until(() -> DaemonRig.find(spool, "metadata").equals(List.of(damaged)));

        send.awaitMessage("not CTF 1.8");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(6));
        Files.delete(damaged);
    }
}
