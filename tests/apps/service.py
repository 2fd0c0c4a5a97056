"""A D-Bus service with one method and one answer."""
import sys

from gi.repository import Gio, GLib

address, name, path, method, reply = sys.argv[1:]


def answer(connection, message, is_incoming):
    if not is_incoming or (message.get_path(), f"{message.get_interface()}.{message.get_member()}") != (path, method):
        return message
    response = message.new_method_reply()
    response.set_body(GLib.Variant.parse(None, reply))
    connection.send_message(response, Gio.DBusSendMessageFlags.NONE)


flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(address, flags)
bus.add_filter(answer)
Gio.bus_own_name_on_connection(bus, name, Gio.BusNameOwnerFlags.NONE, lambda *_: print("ready", flush=True))
GLib.MainLoop().run()
