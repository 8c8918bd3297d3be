import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

public final class TomcatService {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("/shop", null);
        ServletApplication.servlets().forEach((mapping, servlet) -> {
            Wrapper wrapper = Tomcat.addServlet(context, servlet.getClass().getName(), servlet);
            wrapper.setAsyncSupported(true);
            wrapper.addMapping(mapping);
        });
        for (int status : new int[] {404, 500}) {
            ErrorPage page = new ErrorPage();
            page.setErrorCode(status);
            page.setLocation(ServletApplication.errorPage);
            context.addErrorPage(page);
        }
        tomcat.start();
        ServletApplication.runRounds(tomcat.getConnector().getLocalPort());
    }
}
