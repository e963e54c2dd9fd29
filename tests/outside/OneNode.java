import java.io.FileOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** HDFS and YARN on loopback. Writes their settings into the folder that it is given. */
public class OneNode {
  public static void main(String[] arguments) throws Exception {
    org.apache.log4j.BasicConfigurator.configure();
    org.apache.log4j.Logger.getRootLogger().setLevel(org.apache.log4j.Level.WARN);
    Configuration settings = new YarnConfiguration();
    settings.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, arguments[0] + "/dfs");
    for (String daemon : new String[] {"resourcemanager", "nodemanager"}) {
      settings.set("yarn." + daemon + ".hostname", "127.0.0.1");
      settings.set("yarn." + daemon + ".bind-host", "127.0.0.1");
    }
    settings.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 24576);
    settings.setInt("yarn.scheduler.maximum-allocation-mb", 24576);
    settings.setBoolean("yarn.nodemanager.vmem-check-enabled", false);
    settings.set("yarn.scheduler.capacity.root.queues", "default");
    settings.setInt("yarn.scheduler.capacity.root.default.capacity", 100);
    settings.setInt("dfs.replication", 1);
    MiniDFSCluster dfs = new MiniDFSCluster.Builder(settings).build();
    dfs.waitActive();
    settings.set("fs.defaultFS", dfs.getURI().toString());
    MiniYARNCluster yarn = new MiniYARNCluster("one", 1, 1, 1);
    yarn.init(settings);
    yarn.start();
    yarn.waitForNodeManagersToConnect(60_000);
    // The mini-cluster has put a class of its own here, which Spark lacks.
    yarn.getConfig().set("net.topology.node.switch.mapping.impl", "org.apache.hadoop.net.ScriptBasedMapping");
    yarn.getConfig().writeXml(new FileOutputStream(arguments[0] + "/core-site.xml"));
    yarn.getConfig().writeXml(new FileOutputStream(arguments[0] + "/yarn-site.xml"));
    System.out.println("ready at " + dfs.getURI());
    Thread.currentThread().join();
  }
}
