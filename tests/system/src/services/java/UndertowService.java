import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.ServletStackTraces;
import io.undertow.servlet.util.ImmediateInstanceFactory;
import java.net.InetSocketAddress;

public final class UndertowService {
    public static void main(String[] args) throws Exception {
        DeploymentInfo deployment = Servlets.deployment()
                .setClassLoader(UndertowService.class.getClassLoader())
                .setContextPath("/shop")
                .setServletStackTraces(ServletStackTraces.NONE)
                .setDeploymentName("shop");
        ServletApplication.servlets()
                .forEach((mapping, servlet) -> deployment.addServlet(Servlets.servlet(
                                servlet.getClass().getName(),
                                servlet.getClass(),
                                new ImmediateInstanceFactory<>(servlet))
                        .setAsyncSupported(true)
                        .addInitParam("jakarta.ws.rs.Application", "JaxRsOrders$Shop")
                        .addInitParam("resteasy.servlet.mapping.prefix", "/api")
                        .addMapping(mapping)));
        deployment.addErrorPages(
                Servlets.errorPage(ServletApplication.errorPage, 404),
                Servlets.errorPage(ServletApplication.errorPage, 500));
        DeploymentManager manager = Servlets.defaultContainer().addDeployment(deployment);
        manager.deploy();
        Undertow server = Undertow.builder()
                .addHttpListener(0, "127.0.0.1")
                .setHandler(Handlers.path().addPrefixPath("/shop", manager.start()))
                .build();
        server.start();
        ServletApplication.runRounds(
                ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort());
    }
}
