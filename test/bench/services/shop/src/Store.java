package shop;

import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.*;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Store implements InitializingBean {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    private static final RowMapper<Product> ROW = new BeanPropertyRowMapper<>(Product.class);

    @Autowired JdbcTemplate jdbc;

    @Override
    public void afterPropertiesSet() {
        jdbc.execute("create table product(id bigint primary key, name varchar(80), price decimal(10,2), stock int)");
        jdbc.execute("create table orders(id bigint auto_increment primary key, product bigint, quantity int)");
        jdbc.execute("insert into product select x, 'Product ' || x, x * 1.25, 1000000 from system_range(1, 1000)");
    }

    public Product one(long id) { return jdbc.queryForObject("select * from product where id = ?", ROW, id); }

    public List<Product> page(long from) {
        return jdbc.query("select * from product where id >= ? order by id limit 20", ROW, from);
    }

    @Transactional
    public Product order(long id, int quantity) {
        jdbc.update("update product set stock = stock - ? where id = ?", quantity, id);
        jdbc.update("insert into orders(product, quantity) values (?, ?)", id, quantity);
        LOG.info("order of {} x {}", quantity, id);
        return one(id);
    }
}
