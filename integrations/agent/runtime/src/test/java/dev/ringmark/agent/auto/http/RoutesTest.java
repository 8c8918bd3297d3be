package dev.ringmark.agent.auto.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.agent.auto.BoundedNames;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoutesTest {
    @Test
    void aPathHasNoQueryFragmentOrParameters() {
        assertThat(Routes.pathOf("/a;jsessionid=1/b;x;y?q=/c;d#e")).isEqualTo("/a/b");
        assertThat(Routes.pathOf("/a#b?c")).isEqualTo("/a");
        assertThat(Routes.pathOf("/a/")).isEqualTo("/a/");
        assertThat(Routes.pathOf("http://ann:se/cret@shop:80/a/b?c")).isEqualTo("/a/b");
        assertThat(Routes.pathOf("http://ann:secret@shop?c=/d")).isEqualTo("/");
        assertThat(Routes.pathOf("ann:secret@shop:443")).isEqualTo("/");
        assertThat(Routes.pathOf(null)).isEmpty();
    }

    @Test
    void namesAndVersionsAreKept() {
        for (String path : List.of(
                "",
                "/",
                "*",
                "/orders/",
                "//favicon.ico",
                "/.well-known/openid-configuration",
                "/oauth2/s3/k8s",
                "/v2/v10/v1.2/v1.2.3/v1beta1/v2alpha3",
                "/login/2fa",
                "/i18n/base64")) {
            assertThat(Routes.masked(path)).isEqualTo(path);
        }
    }

    @Test
    void idsAreMasked() {
        for (String id : List.of(
                "7",
                "user42",
                "v12345",
                "v1x2",
                "v1.2.3.4",
                "2026-01-31",
                "f47ac10b-58cc-4372-a567-0e02b2c3d479",
                "ann@example.com",
                "red%20shoes",
                "dG9rZW4=",
                "x".repeat(33))) {
            assertThat(Routes.masked("/orders/" + id + "/items")).as(id).isEqualTo("/orders/{id}/items");
            assertThat(Routes.masked("/orders/" + id)).as(id).isEqualTo("/orders/{id}");
        }
    }

    @Test
    void aDeepPathIsCutShort() {
        assertThat(Routes.masked("/a".repeat(8))).isEqualTo("/a".repeat(8));
        assertThat(Routes.masked("/a".repeat(1000))).isEqualTo("/a".repeat(8) + "/**");
    }

    @Test
    void pastTheLimitOnlyKnownRoutesAreKept() {
        Routes routes = new Routes();
        for (int i = 0; i < 1000; i++) {
            String path = "/" + "a".repeat(i / 32 + 1) + "/" + "b".repeat(i % 32 + 1);
            assertThat(routes.of(path)).isEqualTo(path);
        }

        assertThat(routes.of("/new")).isEqualTo(BoundedNames.OTHER);
        assertThat(routes.of("/a/b")).isEqualTo("/a/b");
    }
}
