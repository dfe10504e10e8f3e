package shop;

import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.bind.annotation.*;

@RestController
public class Api {
    public static class Order {
        public long product;
        public int quantity;
    }

    @Autowired Store store;

    @GetMapping("/products/{id}")
    public Product one(@PathVariable("id") long id) { return store.one(id); }

    @GetMapping("/products")
    public List<Product> page(@RequestParam("from") long from) { return store.page(from); }

    @PostMapping("/orders")
    public Product order(@RequestBody Order order) { return store.order(order.product, order.quantity); }
}
