import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/** What each container serves under {@code /shop}. The test puts it into one file with a container and a framework. */
final class ServletApplication extends HttpServlet {
    private static final BlockingQueue<AsyncContext> HELD = new LinkedBlockingQueue<>();
    private static final Map<String, Servlet> SERVLETS = new LinkedHashMap<>(Map.of("/", new ServletApplication()));

    static String errorPage = "/error";

    /** A request that lasts from one round into the next. */
    private static FutureTask<String> heldAnswer;

    private static AsyncContext held;

    /** By their mappings. */
    static Map<String, Servlet> servlets() {
        // FRAMEWORK
        return SERVLETS;
    }

    /** The test probes this to see which request is current. */
    static void work() {}

    static void runRounds(int port) throws Exception {
        hold(port);
        Rounds.run(() -> {
            held.dispatch("/plain/0");
            List<String> answers = new ArrayList<>(List.of(heldAnswer.get()));
            answers.add(PlainHttp.send(
                    port,
                    "GET /shop/plain/17;jsessionid=secret?token=secret",
                    PlainHttp.TRACEPARENT,
                    "Cookie: a=secret"));
            // Two on one connection, for which containers reuse their objects.
            answers.add(PlainHttp.send(port, "GET /shop/plain/1 HTTP/1.1\r\nHost: localhost\r\n\r\nGET /shop/pl%61in/2")
                    .replaceAll("Date: .*", ""));
            answers.add(PlainHttp.send(port, "GET http://localhost/shop/plain/3"));
            answers.add(PlainHttp.send(port, "POST /shop/forward"));
            for (String path :
                    List.of("throw", "caught", "missing", "start", "dispatch", "dispatch-throw", "timeout")) {
                answers.add(PlainHttp.send(port, "GET /shop/" + path));
            }
            if (SERVLETS.size() > 1) {
                for (String path : List.of("", "/items/pen", "/later", "/nothing")) {
                    answers.add(PlainHttp.send(port, "GET /shop/api/orders/abc" + path));
                }
                answers.add(
                        PlainHttp.send(port, "GET /shop/api/orders/abc/fail").substring(0, 3));
            }
            hold(port);
            return answers;
        });
    }

    private static void hold(int port) throws InterruptedException {
        heldAnswer = new FutureTask<>(() -> PlainHttp.send(port, "GET /shop/hold"));
        new Thread(heldAnswer).start();
        held = HELD.take();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        work();
        switch (request.getServletPath()) {
            case "/forward" -> request.getRequestDispatcher("/plain/4").forward(request, response);
            case "/throw" -> throw new IllegalStateException("secret");
            case "/missing" -> response.sendError(404);
            case "/caught" -> {
                try {
                    request.getRequestDispatcher("/throw").forward(request, response);
                } catch (RuntimeException | ServletException expected) {
                    response.setStatus(201);
                }
            }
            case "/start" -> {
                AsyncContext async = request.startAsync();
                async.start(() -> finish(async, 202));
            }
            case "/dispatch", "/dispatch-throw" -> {
                AsyncContext async = request.startAsync();
                String target = request.getServletPath().endsWith("throw") ? "/throw" : "/plain/5";
                new Thread(() -> async.dispatch(target)).start();
            }
            case "/timeout" -> {
                AsyncContext async = request.startAsync();
                async.setTimeout(20);
                async.addListener(new OnTimeout());
            }
            case "/hold" -> {
                AsyncContext async = request.startAsync();
                async.setTimeout(0);
                async.start(() -> HELD.add(async));
            }
            default -> response.getWriter().print(request.getServletPath());
        }
    }

    private static void finish(AsyncContext async, int status) {
        work();
        ((HttpServletResponse) async.getResponse()).setStatus(status);
        async.complete();
    }

    private static final class OnTimeout implements AsyncListener {
        @Override
        public void onTimeout(AsyncEvent event) {
            finish(event.getAsyncContext(), 503);
        }

        @Override
        public void onComplete(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
