"""The panel's tabs. Each is a widget that is given the `PanelState`, and follows its `changed` signal."""
