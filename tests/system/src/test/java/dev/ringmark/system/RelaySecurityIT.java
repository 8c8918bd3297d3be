package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may send to a relay, with certificates that OpenSSL made. */
class RelaySecurityIT {
    private static final String TOKEN = "c0ffee5ec2e7c0ffee5ec2e7";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final RelayRig relays = new RelayRig(sandbox);

    @BeforeEach
    void makeCertificates() throws Exception {
        Needs.outsideReader("openssl");
        // The keys are in the three forms that are in use: PKCS #8, and the older ones for EC and RSA.
        sandbox.command("sh", "-ec", """
                openssl req -x509 -newkey ed25519 -nodes -keyout ca.key -out ca.pem -subj /CN=authority
                openssl ecparam -genkey -name prime256v1 -out relay.key
                openssl genrsa -traditional -out web.key 2048
                issue() { openssl req -x509 -key "$1.key" -out "$1.pem" -subj "/CN=$2" -CA ca.pem -CAkey ca.key -addext "$3"; }
                issue relay relay subjectAltName=DNS:localhost,IP:192.0.2.1
                issue web web-7.example extendedKeyUsage=clientAuth
                openssl req -x509 -newkey ed25519 -nodes -keyout other.pem -out other.pem -subj /CN=other
                cat relay.key >>relay.pem
                """).run().assertStatus(0);
        Files.writeString(sandbox.directory().resolve("token"), "\uFEFF" + TOKEN + " \r\n");
    }

    @Test
    void aSenderNeedsTheTokenAndChecksTheRelaysName() throws Exception {
        RelayRig.Running relay = relays.start("--tls-cert", "relay.pem", "--token-file", "token");
        int port = relay.port();

        assertThat(refusal(send(port, "--tls-ca=ca.pem"))).contains("a token is required");
        assertThat(refusal(send(port, "--tls-ca=ca.pem").env("RINGMARK_RELAY_TOKEN", TOKEN + "0")))
                .contains("the token is wrong");
        assertThat(refusal(send(port, "--token-file=token"))).contains("TLS is required");
        assertThat(refusal(send(port, "--token-file=token", "--tls-ca=other.pem")))
                .contains("certificate is not accepted");
        assertThat(refusal(send("127.0.0.1:" + port, "--token-file=token", "--tls-ca=ca.pem")))
                .contains("must name 127.0.0.1");
        assertThat(FileTrees.files(sandbox.output())).isEmpty();

        Exit exit = relays.sending(sandbox.java(Counting.class, 10).inScript("env; \"$@\""), port, "--tls-ca=ca.pem")
                .env("RINGMARK_RELAY_TOKEN", TOKEN)
                .run()
                .assertStatus(0);
        assertThat(exit.output() + exit.errors() + relay.child().messages())
                .contains("RINGMARK_DIR")
                .doesNotContain(TOKEN);

        Files.writeString(sandbox.directory().resolve("token"), "a-token-that-replaces-the-first\n");
        assertThat(refusal(send(port, "--tls-ca=ca.pem").env("RINGMARK_RELAY_TOKEN", TOKEN)))
                .contains("the token is wrong");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(10));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void aCertificateDecidesWhichHostASenderIs() throws Exception {
        int port = relays.start("--tls-cert", "relay.pem", "--tls-ca", "ca.pem").port();

        assertThat(refusal(send(port, "--tls-ca=ca.pem"))).contains("give the sender --tls-cert");
        assertThat(refusal(send(port, "--tls-ca=ca.pem", "--tls-cert=other.pem")))
                .contains("certificate");
        assertThat(refusal(send(port, "--tls-cert=web.pem", "--tls-key=relay.key")))
                .contains("is not the certificate's");
        send(port, "--tls-ca=ca.pem", "--tls-cert=web.pem", "--tls-key=web.key")
                .run()
                .assertStatus(0);

        assertThat(relays.recordings()).containsExactly("web-7.example/record");
    }

    @Test
    void aSenderWithTlsIsToldOfARelayWithout() throws Exception {
        assertThat(refusal(send(relays.start().port(), "--tls-ca=ca.pem"))).contains("does not speak TLS");
    }

    @Test
    void offLoopbackBothEndsInsistOnProtectionUnlessItIsWaived() throws Exception {
        Needs.program("ip");
        assumeTrue(sandbox.command("unshare", "-rn", "true").run().status() == 0, "there are no network namespaces");
        String script = """
                ip link set lo up && ip address add 192.0.2.1/32 dev lo || exit
                relay() { port=$1; shift; "$RINGMARK" relay --listen "192.0.2.1:$port" -o traces "$@"; }
                send() { port=$1; shift; "$RINGMARK" record --to "192.0.2.1:$port" "$@" -- true; }
                serve() { "$RINGMARK" relay --listen "$@" -o traces 2>log & relay=$!; until grep -q ready log; do sleep 0.05; done; }
                relay 1 --token-file token; echo bare=$?
                relay 1 --tls-cert relay.pem; echo anonymous=$?
                send 1; echo tokenless=$?
                serve 192.0.2.1:2 --insecure
                send 2 --token-file token; echo unencrypted=$?
                send 2 --insecure; echo waived=$?
                kill $relay; wait; rm log
                serve 192.0.2.1:3 --tls-cert relay.pem --token-file token
                send 3 --token-file token --tls-ca ca.pem; echo protected=$?
                kill $relay; wait
                """;

        Exit exit = sandbox.command("unshare", "-rn", "sh", "-c", script)
                .env("RINGMARK", sandbox.launcher())
                .run();

        assertThat(exit.output().lines())
                .as("%s", exit.errors())
                .containsExactly("bare=2", "anonymous=2", "tokenless=1", "unencrypted=1", "waived=0", "protected=0");
        assertThat(exit.errors())
                .filteredOn(line -> line.contains("off loopback"))
                .hasSize(3);
    }

    private Command send(Object to, String... options) {
        return relays.sending(sandbox.java(Counting.class, 10), to, options);
    }

    /** The program must not have run. */
    private static String refusal(Command sender) throws IOException, InterruptedException {
        Exit exit = sender.run().assertStatus(1);
        assertThat(exit.output()).isEmpty();
        return exit.onlyMessage();
    }
}
