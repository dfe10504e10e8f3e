<?xml version="1.0" encoding="UTF-8"?>
<plugin>
  <name>jaot</name>
  <groupId>jaot</groupId>
  <artifactId>jaot-maven-plugin</artifactId>
  <version>@VERSION@</version>
  <goalPrefix>jaot</goalPrefix>
  <mojos>
    <mojo>
      <goal>train</goal>
      <description>Has Surefire run the tests on jaot, and record their profiles.</description>
      <phase>process-test-classes</phase>
      <implementation>jaot.TrainMojo</implementation>
      <language>java</language>
      <instantiationStrategy>per-lookup</instantiationStrategy>
      <requiresProject>true</requiresProject>
      <threadSafe>true</threadSafe>
      <parameters>
        <parameter>
          <name>project</name><type>org.apache.maven.project.MavenProject</type><editable>false</editable>
          <description>The project.</description>
        </parameter>
        <parameter>
          <name>command</name><type>java.lang.String</type><editable>true</editable>
          <description>The name or path of jaot.</description>
        </parameter>
        <parameter>
          <name>jdk</name><type>java.io.File</type><editable>true</editable>
          <description>The JDK.</description>
        </parameter>
        <parameter>
          <name>skip</name><type>boolean</type><editable>true</editable>
          <description>Whether to do nothing.</description>
        </parameter>
      </parameters>
      <configuration>
        <project default-value="${project}"/>
        <command default-value="jaot">${jaot.command}</command>
        <jdk default-value="${java.home}">${jaot.jdk}</jdk>
        <skip default-value="false">${jaot.skip}</skip>
      </configuration>
    </mojo>
    <mojo>
      <goal>build</goal>
      <description>Turns the project's jar into an executable.</description>
      <phase>package</phase>
      <implementation>jaot.BuildMojo</implementation>
      <language>java</language>
      <instantiationStrategy>per-lookup</instantiationStrategy>
      <requiresProject>true</requiresProject>
      <requiresDependencyResolution>runtime</requiresDependencyResolution>
      <threadSafe>true</threadSafe>
      <parameters>
        <parameter>
          <name>project</name><type>org.apache.maven.project.MavenProject</type><editable>false</editable>
          <description>The project.</description>
        </parameter>
        <parameter>
          <name>command</name><type>java.lang.String</type><editable>true</editable>
          <description>The name or path of jaot.</description>
        </parameter>
        <parameter>
          <name>jdk</name><type>java.io.File</type><editable>true</editable>
          <description>The JDK.</description>
        </parameter>
        <parameter>
          <name>skip</name><type>boolean</type><editable>true</editable>
          <description>Whether to do nothing.</description>
        </parameter>
        <parameter>
          <name>output</name><type>java.io.File</type><editable>true</editable>
          <description>The executable.</description>
        </parameter>
        <parameter>
          <name>mainClass</name><type>java.lang.String</type><editable>true</editable>
          <description>CLASS or MODULE/CLASS. Without it, the jar is built alone.</description>
        </parameter>
        <parameter>
          <name>options</name><type>java.util.List</type><editable>true</editable>
          <description>Options of jaot build.</description>
        </parameter>
      </parameters>
      <configuration>
        <project default-value="${project}"/>
        <command default-value="jaot">${jaot.command}</command>
        <jdk default-value="${java.home}">${jaot.jdk}</jdk>
        <skip default-value="false">${jaot.skip}</skip>
        <output default-value="${project.build.directory}/${project.artifactId}">${jaot.output}</output>
        <mainClass>${jaot.mainClass}</mainClass>
        <options>${jaot.options}</options>
      </configuration>
    </mojo>
  </mojos>
</plugin>
