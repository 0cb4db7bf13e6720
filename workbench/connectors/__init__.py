"""Each package here is the plug-in of one system. The rest of the workbench finds it only by its entry point."""
