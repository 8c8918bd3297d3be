import jakarta.servlet.AsyncEvent;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

public final class JettyService {
    public static void main(String[] args) throws Exception {
        Server server = new Server();
        ServerConnector connector =
                new ServerConnector(server, null, new OrderedScheduler(), null, -1, -1, new HttpConnectionFactory());
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        ServletContextHandler context = new ServletContextHandler();
        context.setContextPath("/shop");
        ServletApplication.servlets().forEach((mapping, servlet) -> {
            ServletHolder holder = new ServletHolder(servlet);
            holder.setAsyncSupported(true);
            context.addServlet(holder, mapping);
        });
        ErrorPageErrorHandler errors = new ErrorPageErrorHandler();
        errors.addErrorPage(404, 500, ServletApplication.errorPage);
        context.setErrorHandler(errors);
        server.setHandler(context);
        server.start();
        ServletApplication.runRounds(connector.getLocalPort());
    }

    /** Jetty drops a request's timeout that comes before the scheduling thread has stored its task. */
    private static final class OrderedScheduler extends ScheduledExecutorScheduler {
        @Override
        public Task schedule(Runnable task, long delay, TimeUnit unit) {
            Runnable ordered = () -> {
                if (task instanceof AsyncEvent event) {
                    // Waits for the lock under which the task is stored.
                    event.getAsyncContext().getTimeout();
                }
                task.run();
            };
            return super.schedule(ordered, delay, unit);
        }
    }
}
