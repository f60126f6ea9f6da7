/* SPDX-License-Identifier: MIT */

#include "util/helper.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

static bool
send_all(int socket, const void *data, size_t size)
{
   for (size_t done = 0; done < size;) {
      ssize_t count = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
      if (count >= 0)
         done += count;
      else if (errno != EINTR)
         return false;
   }
   return true;
}

static bool
receive_all(int socket, void *data, size_t size)
{
   for (size_t done = 0; done < size;) {
      ssize_t count = recv(socket, (char *)data + done, size - done, MSG_WAITALL);
      if (count > 0)
         done += count;
      else if (count == 0 || errno != EINTR)
         return false;
   }
   return true;
}

bool
helper_send(int socket, uint64_t code, const void *data, size_t size)
{
   const struct helper_header header = {.code = code, .size = size};

   return send_all(socket, &header, sizeof(header)) && send_all(socket, data, size);
}

bool
helper_receive(int socket, uint64_t *code, struct helper_reply *message)
{
   struct helper_header header;
   if (!receive_all(socket, &header, sizeof(header)) || header.size > HELPER_MAX_MESSAGE)
      return false;

   char *data = malloc(header.size + 1);
   if (!data || !receive_all(socket, data, header.size)) {
      free(data);
      return false;
   }

   data[header.size] = '\0';
   *code = header.code;
   *message = (struct helper_reply){.data = data, .size = header.size};
   return true;
}
