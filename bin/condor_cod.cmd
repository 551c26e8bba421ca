@echo off
rem Starts condor_cod on Windows: from an unpacked archive, or from a checkout after "mvn -Dquick -DskipTests package".
rem JAVA_HOME names the Java to use, 17 or later. CONDOR_COD_JAVA_OPTS holds more options for the JVM.
setlocal DisableDelayedExpansion

set "COD_LIB=%~dp0..\lib"
if exist "%~dp0..\pom.xml" set "COD_LIB=%~dp0..\cli\target\lib"
if not exist "%COD_LIB%\condor_cod.jar" goto unbuilt

set "COD_JAVA=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME for %%J in (java.exe) do set "COD_JAVA=%%~$PATH:J"
if not exist "%COD_JAVA%" goto nojava

"%COD_JAVA%" -Xlog:disable -XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:+UseSerialGC %CONDOR_COD_JAVA_OPTS% "-Dcondor_cod.name=%~n0" -cp "%COD_LIB%\condor_cod.jar;%COD_LIB%\grpc\*" org.condorcod.cli.Main %*
exit /b %ERRORLEVEL%

:unbuilt
echo condor_cod: condor_cod.jar is missing. In a checkout, run: mvn -Dquick -DskipTests package 1>&2
exit /b 1

:nojava
echo condor_cod: found no java. Install Java 17 or later, or set JAVA_HOME to it. 1>&2
exit /b 1
