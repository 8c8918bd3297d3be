import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Application;
import java.util.Set;

final class JaxRsOrders {
    public static class Shop extends Application {
        @Override
        public Set<Class<?>> getClasses() {
            return Set.of(Orders.class);
        }
    }

    @Path("orders/{number}/")
    public static class Orders {
        @GET
        public String order(@PathParam("number") String number) {
            return number;
        }

        @Path("/items")
        public Items items() {
            return new Items();
        }

        @GET
        @Path("later")
        public void later(@Suspended AsyncResponse response) {
            new Thread(() -> response.resume("later")).start();
        }

        @GET
        @Path("fail")
        public String fail() {
            throw new IllegalStateException("secret");
        }
    }

    public static class Items {
        @GET
        @Path("{item}")
        public String item(@PathParam("item") String item) {
            return item;
        }
    }
}
