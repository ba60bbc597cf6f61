"""The Čech complex: Rips candidates, kept if their smallest enclosing ball is small enough."""
