// pgJDBC: see test_drivers.py for what this prints.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

public class RoundTrip {
    // Often enough for the driver to turn to a named statement with binary results.
    static Object ask(Connection db, String sql, Object parameter) throws SQLException {
        Object answer = null;
        try (PreparedStatement statement = db.prepareStatement(sql)) {
            for (int run = 0; run < 7; run++) {
                statement.setObject(1, parameter);
                ResultSet rows = statement.executeQuery();
                rows.next();
                boolean keepsZone = rows.getMetaData().getColumnTypeName(1).equals("timetz");
                answer = keepsZone ? rows.getObject(1, java.time.OffsetTime.class) : rows.getObject(1);
            }
        }
        return answer;
    }

    public static void main(String[] arguments) throws Exception {
        String url = "jdbc:postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/postgres?sslmode="
            + System.getenv("PGSSLMODE");
        Connection db = DriverManager.getConnection(url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null;) {
            String[] parts = line.split("\t");
            Object value = ask(db, "SELECT ?::text::" + parts[0], parts[1]);
            System.out.println(ask(db, "SELECT ?::" + parts[0] + "::text", value));
        }
        db.createStatement().execute("CREATE TEMP TABLE t (n int)");
        db.setAutoCommit(false);
        PreparedStatement insert = db.prepareStatement("INSERT INTO t VALUES (?)");
        for (int n = 1; n <= 100; n++) {
            insert.setInt(1, n);
            insert.addBatch();
        }
        insert.executeBatch();
        var savepoint = db.setSavepoint();
        try {
            db.createStatement().execute("SELECT 1 / 0");
        } catch (SQLException error) {
            System.out.println(error.getSQLState());
            db.rollback(savepoint);
        }
        PreparedStatement select = db.prepareStatement("SELECT n FROM t");
        select.setFetchSize(7);
        int sum = 0;
        for (ResultSet rows = select.executeQuery(); rows.next();) {
            sum += rows.getInt(1);
        }
        System.out.println(sum);
        db.close();
    }
}
