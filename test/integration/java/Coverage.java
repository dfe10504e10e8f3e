import java.io.File;
import java.util.Comparator;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** Takes JaCoCo's data and a jar, and prints what was covered of each class that ran. */
public class Coverage {
    public static void main(String[] arguments) throws Exception {
        ExecFileLoader data = new ExecFileLoader();
        data.load(new File(arguments[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(data.getExecutionDataStore(), coverage).analyzeAll(new File(arguments[1]));
        coverage.getClasses().stream().filter(each -> each.getInstructionCounter().getCoveredCount() > 0)
                .sorted(Comparator.comparing(IClassCoverage::getName))
                .forEach(each -> System.out.println(each.getName() + " " + each.getInstructionCounter() + each.getBranchCounter()));
    }
}
