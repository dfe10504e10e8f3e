package shop;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.springframework.context.annotation.*;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;

@Configuration
@EnableWebMvc
@EnableTransactionManagement(proxyTargetClass = true)
@ComponentScan("shop")
public class Config {
    @Bean(destroyMethod = "close")
    public HikariDataSource dataSource() {
        HikariDataSource source = new HikariDataSource();
        source.setDriverClassName("org.h2.Driver");
        source.setJdbcUrl("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=10000");
        source.setMaximumPoolSize(8);
        source.setRegisterMbeans(true);
        return source;
    }

    @Bean
    public JdbcTemplate jdbc(DataSource source) { return new JdbcTemplate(source); }

    @Bean
    public PlatformTransactionManager transactions(DataSource source) { return new DataSourceTransactionManager(source); }
}
