import jakarta.servlet.Servlet;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;

@RestController
class SpringOrders {
    static Servlet servlet() {
        ServletApplication.errorPage = "/api/error";
        GenericWebApplicationContext beans = new GenericWebApplicationContext();
        beans.registerBean(SpringOrders.class);
        return new DispatcherServlet(beans);
    }

    @GetMapping({"/orders/{number}", "/orders/{number}/items/{item}"})
    String order(@PathVariable String number) {
        return number;
    }

    @GetMapping("/orders/{number}/later")
    DeferredResult<String> later() {
        DeferredResult<String> result = new DeferredResult<>();
        new Thread(() -> result.setResult("later")).start();
        return result;
    }

    @GetMapping("/orders/{number}/fail")
    String fail() {
        throw new IllegalStateException("secret");
    }

    @RequestMapping("/error")
    String error() {
        ServletApplication.work();
        return "error";
    }
}
