// Builds the projects that use sbt-jmh, and describes each in a file for jmhgate.
Global / commands += Command.command("jmhgateDescribe") { start =>
  val exchange = file(sys.props("jmhgate.exchange"))
  val sources = IO.readLines(exchange / "sources").map(file(_).toPath)
  val build = Project.extract(start)
  val jmh = ConfigKey("jmh")
  val withBenchmarks = build.structure.allProjectPairs.filter { case (project, ref) =>
    val dirs = Seq[ConfigKey](Compile, Test, jmh).flatMap(config => build.getOpt(ref / config / unmanagedSourceDirectories).toSeq.flatten)
    project.autoPlugins.exists(_.label.endsWith(".JmhPlugin")) && dirs.exists(dir => sources.exists(_.startsWith(dir.toPath.normalize)))
  }
  withBenchmarks.foldLeft(start) { case (state, (project, ref)) =>
    val (compiled, _) = build.runTask(ref / jmh / compile, state)
    val (resolved, classPath) = build.runTask(ref / jmh / fullClasspath, compiled)
    val (exported, outputs) = build.runTask(ref / jmh / exportedProducts, resolved)
    val (done, flags) = build.runTask(ref / jmh / run / javaOptions, exported)
    val lines = Seq("dir\t" + project.base, "generated") ++ classPath.map("classpath\t" + _.data) ++ outputs.map("output\t" + _.data) ++ flags.map("flag\t" + _)
    IO.writeLines(exchange / (project.id + ".txt"), lines)
    done
  }
}
